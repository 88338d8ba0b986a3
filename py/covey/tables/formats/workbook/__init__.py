"""Workbooks through calamine, with all that works around its limits."""
