"""Typed text and files, read as values."""
