"""Plots, as Altair charts in one look, and the HTML reports."""
