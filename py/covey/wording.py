"""Phrases for notes and messages, which stay short however long the user's texts and lists are."""

import sys
from collections.abc import Sequence
from difflib import get_close_matches

EXAMPLES = 3


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"


def quoted(text: str) -> str:
    return f"“{shortened(' '.join(text.split()))}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def were(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'was' if count == 1 else 'were'}"


def listed(items: Sequence[object], count: int | None = None, *, most: int = 5) -> str:
    """Such as "a, b, c and 12 more". `count` is the total, if `items` is only the first few."""
    parts = [str(item) for item in items[:most]]
    if rest := (len(items) if count is None else count) - len(parts):
        parts.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def quoted_list(names: Sequence[str]) -> str:
    return listed([quoted(name) for name in names[:EXAMPLES]], len(names))


def named(noun: str, items: Sequence[object]) -> str:
    """Such as "line 3", or "lines 3 and 9"."""
    return f"{noun}{'s' * (len(items) > 1)} {listed(items)}"


def nearest_hint(name: str, choices: Sequence[str]) -> str:
    """A sentence, with its leading space, that points from a mistyped name to the real ones."""
    by_folded = {choice.casefold(): choice for choice in choices[:2000]}
    close = get_close_matches(shortened(name).casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[close[0]])}?" if close else f" There are {quoted_list(choices)}."


def flag(spelling: str) -> str:
    """The command's way to make a choice. The page has a control for it instead."""
    return "" if sys.platform == "emscripten" else f" ({spelling})"


def capitalised(title: str) -> str:
    """For the start of a sentence. A name such as k-means keeps its small letter."""
    return title if title[1:2] == "-" else title[:1].upper() + title[1:]
