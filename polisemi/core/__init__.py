"""What every object shares: documents, metadata, checks, R's random stream, text breaking."""
