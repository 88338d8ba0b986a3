"""Flat pictures of many dimensions."""
