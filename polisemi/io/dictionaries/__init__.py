"""Dictionaries in files: a module for each format, and `read` to choose."""
