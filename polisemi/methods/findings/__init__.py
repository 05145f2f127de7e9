"""From labels to findings: shares, effects, and the coded sample that tests and corrects them."""
