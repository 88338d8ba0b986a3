"""The arrays that the figures draw."""
