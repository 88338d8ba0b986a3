"""What the kinds go by: tests on a table's numbers, names and words."""
