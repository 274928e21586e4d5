"""One module for each calculator."""
