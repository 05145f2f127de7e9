"""Classifying from seed words, after Watanabe and Zhou."""
