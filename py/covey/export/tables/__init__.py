"""The user's table with its clusters, as CSV or XLSX."""
