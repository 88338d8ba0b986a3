"""A small decision tree that imitates the clusters, as rules in the table's own units."""
