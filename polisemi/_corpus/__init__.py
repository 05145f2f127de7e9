"""Corpus and its verbs."""
