"""A result as the contents of a file, and the writing of that file."""
