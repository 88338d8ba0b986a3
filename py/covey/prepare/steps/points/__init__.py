"""What one point is: a row, a column or a subject."""
