"""The Recipe: its fields, their spellings and their defaults."""
