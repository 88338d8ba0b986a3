"""k-medoids: clusters about rows of the table, under any distance."""
