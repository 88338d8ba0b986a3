"""Whether to believe a clustering: gaps, stability, other settings, the choice of k, and profiles."""
