"""A Table and a Recipe give a Result; the figures are fed from it."""
