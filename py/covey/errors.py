"""The one exception for expected failures."""


class CoveyError(ValueError):
    """Bad input or an impossible request. The message names the cause and the remedy."""
