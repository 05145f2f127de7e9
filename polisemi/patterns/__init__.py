"""Dictionaries, phrases, and the one matcher."""
