"""What each cluster is like, in the table's own units: profiles, suggested names, markers and rules."""
