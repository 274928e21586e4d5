"""The course: a Markdown file and a Python module for each lesson. The loader finds them by path."""
