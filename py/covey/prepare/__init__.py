"""The Recipe, and the steps that turn a Table into the matrix that is clustered."""
