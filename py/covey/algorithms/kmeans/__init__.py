"""k-means: starts, Lloyd's steps, and the search for a better answer than they reach."""
