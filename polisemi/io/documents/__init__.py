"""The text of a file that is one document: a module for each format, and `read` to choose."""
