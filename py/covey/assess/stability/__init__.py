"""Whether the clusters survive resampling."""
