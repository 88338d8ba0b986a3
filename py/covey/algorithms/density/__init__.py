"""HDBSCAN*: clusters as dense regions, with the sparse rows between them left as noise."""
