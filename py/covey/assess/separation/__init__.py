"""Whether gaps part the clusters."""
