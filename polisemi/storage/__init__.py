"""Files on disk: safe writing, and the record of a folder of results."""
