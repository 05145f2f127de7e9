"""Users' tables: a module for each format, what they share, and `read` to choose."""
