"""Phrases for notes and messages, which stay short however many names there are."""

from collections.abc import Sequence
from difflib import get_close_matches

from covey.tables.wording import quoted as in_quotes

EXAMPLES = 3


def shortened(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:59]}…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: Sequence[str], count: int | None = None) -> str:
    """Such as "a, b, c and 12 more". `count` is the total, if `names` is only the first few."""
    parts = list(names[:EXAMPLES])
    rest = (len(names) if count is None else count) - len(parts)
    if rest:
        parts.append(f"{rest:,} more")
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def quoted(names: Sequence[str]) -> str:
    return listed([in_quotes(name) for name in names[:EXAMPLES]], len(names))


def nearest_hint(name: str, choices: Sequence[str]) -> str:
    """A sentence, with its leading space, that points from a mistyped name to the real ones."""
    by_folded = {choice.casefold(): choice for choice in choices[:2000]}
    close = get_close_matches(shortened(name).casefold(), by_folded, n=1)
    return f" Did you mean {quoted([by_folded[close[0]]])}?" if close else f" There are {quoted(choices)}."


def were(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'was' if count == 1 else 'were'}"
