"""R's random number stream, and its ways to draw from it."""
