"""Correspondence analysis."""
