"""What a user takes away: the table with its clusters, trees, a methods paragraph, a script, a project."""
