"""Thin wrappers that make the library a part of scikit-learn."""
