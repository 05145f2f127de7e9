"""Positions on one scale: from texts, by group, and checked against a coded sample."""
