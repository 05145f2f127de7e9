"""Plain and seeded LDA, on one sampler."""
