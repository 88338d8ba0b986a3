"""Keeps the names that the user gave to clusters on the right clusters, as the result changes."""
