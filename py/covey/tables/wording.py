"""Users' text inside a sentence."""

import sys
from collections.abc import Sequence


def flag(spelling: str) -> str:
    """The command's way to make a choice. The page has a control for it instead."""
    return "" if sys.platform == "emscripten" else f" ({spelling})"


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def listed(items: Sequence[object]) -> str:
    """The first few of `items`: "1, 2, 3, 4 and 7 more"."""
    shown = [str(item) for item in items[:5]]
    if len(items) > 5:
        shown[-1] = f"{len(items) - 4:,} more"
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def named(noun: str, items: Sequence[object]) -> str:
    """ "line 3", or "lines 3 and 9"."""
    return f"{noun}{'s' * (len(items) > 1)} {listed(items)}"
