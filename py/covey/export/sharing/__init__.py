"""What may leave in a report or a link: the clustered columns, and those that the user chose."""
