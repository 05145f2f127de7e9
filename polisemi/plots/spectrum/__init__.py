"""Plots of viewpoint spectra, and their report."""
