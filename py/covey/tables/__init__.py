"""Bytes in, Table out: reading files as people really save them."""
