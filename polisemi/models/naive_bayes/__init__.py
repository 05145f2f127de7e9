"""Naive Bayes, as in quanteda.textmodels."""
