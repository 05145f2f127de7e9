"""Statistics on texts and on predictions."""
