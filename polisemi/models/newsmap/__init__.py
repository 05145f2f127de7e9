"""The Newsmap classifier."""
