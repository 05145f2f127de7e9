"""Dfm and its verbs."""
