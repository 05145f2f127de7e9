"""Viewpoint spectra, after Miller, Zhitomirsky-Geffet and Mitrani."""
