"""Arrow strings: cleaning and sorting them, and breaking them into sentences, words and lines."""
