"""Free text as numbers: its words, the model that knows them, and their mean vector."""
