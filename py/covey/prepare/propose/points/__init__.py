"""What one point is, from the structure of the table."""
