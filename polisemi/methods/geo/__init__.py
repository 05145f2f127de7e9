"""A dictionary of countries, for Newsmap."""
