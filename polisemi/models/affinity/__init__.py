"""The class affinity model, as in quanteda.textmodels."""
