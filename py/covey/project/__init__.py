"""The `.covey` file: a table with its Recipe and its clusters."""
