"""The seeded hidden Markov model, which is our own and has no counterpart in R."""
