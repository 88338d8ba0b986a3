"""The kinds of table, one file each: how it is recognised, and how an expert would prepare it."""
