"""Bundled data. SOURCES.md gives the origin and licence of each file."""
