"""Wordfish, as in quanteda.textmodels."""
