"""Indices of a clustering's quality, and of its agreement with another."""
