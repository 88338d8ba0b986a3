"""Names that were typed in more than one way."""

import unicodedata
from collections.abc import Iterable


def usual_spellings(names: Iterable[str]) -> dict[str, str]:
    """For each name, the first that differs from it only in case, width, spaces or a full stop at the end."""
    first: dict[str, str] = {}
    return {name: first.setdefault(_folded(name), name) for name in names}


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")
