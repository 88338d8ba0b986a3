"""What else could have been chosen."""
