"""Auto: tries the algorithms on a sample of the rows, and picks by the evidence."""
