"""What a corpus, tokens and a dfm share: documents, metadata, and the verbs on them."""
