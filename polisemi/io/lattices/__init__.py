"""Formal contexts and concept lattices in files."""
