"""Hasse diagrams of concept lattices."""
