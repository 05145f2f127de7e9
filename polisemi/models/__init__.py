"""Topic models and classifiers."""
