"""Lessons, exercises, marking and the loader."""
