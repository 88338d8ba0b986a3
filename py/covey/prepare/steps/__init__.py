"""The steps that a Plan is made of."""
