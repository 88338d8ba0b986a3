"""From a column of each type to numbers."""
