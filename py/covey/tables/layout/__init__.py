"""Which lines of a file are the table."""
