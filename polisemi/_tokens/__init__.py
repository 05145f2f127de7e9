"""The tokenizer, Tokens and their verbs."""
