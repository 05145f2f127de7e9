"""Logistic regression with a penalty that cross-validation chooses."""
