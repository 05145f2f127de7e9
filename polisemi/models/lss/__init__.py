"""Latent semantic scaling, as in R's LSX."""
