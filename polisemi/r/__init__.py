"""Exchanging objects with R. `format` is the bytes, and `mapping` is what they stand for."""
