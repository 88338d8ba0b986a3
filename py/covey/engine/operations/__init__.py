"""What a page may ask for. The operation "area.name" is the function `name` in `area.py`."""
