"""Blei and Lafferty's dynamic topic model."""
