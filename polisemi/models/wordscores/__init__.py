"""Wordscores, as in quanteda.textmodels."""
