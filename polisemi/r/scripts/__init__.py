"""Checking an R script: recording its calls, replaying them here, and comparing a port with it."""
