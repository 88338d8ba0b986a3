"""Phrases for notes and messages, which stay short however long the user's texts and lists are."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import Literal

EXAMPLES = 3
MOST_LISTED = 12

Surface = Literal["library", "command", "page"]
_surface: ContextVar[Surface] = ContextVar("surface", default="library")


def shortened(text: str) -> str:
    if len(text) > 60 and text.count("|") > 1:  # The lineages of a taxonomy differ at their ends.
        return f"…{text[text.rindex('|') :][:59]}"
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


def all_of(names: Sequence[str]) -> str:
    """As many as a paper's methods would list."""
    return listed([shortened(name) for name in names[:MOST_LISTED]], len(names), most=MOST_LISTED)


def few_by_name(columns: Sequence[str]) -> str:
    """By name, where that keeps the line above the figure short."""
    is_short = len(columns) <= 2 and sum(map(len, columns)) <= 30
    return listed(list(map(quoted, columns))) if is_short else counted(len(columns), "column")


def named(noun: str, items: Sequence[object]) -> str:
    """Such as "line 3", or "lines 3 and 9"."""
    return f"{noun}{'s' * (len(items) > 1)} {listed(items)}"


def nearest_hint(name: str, choices: Sequence[str]) -> str:
    """A sentence, with its leading space, that points from a mistyped name to the real ones."""
    by_folded = {choice.casefold(): choice for choice in choices[:2000]}
    close = get_close_matches(shortened(name).casefold(), by_folded, n=1)
    return f" Did you mean {quoted(by_folded[close[0]])}?" if close else f" There are {quoted_list(choices)}."


def flag(spelling: str) -> str:
    """How to make a choice, given as flags, where the message will be read. The page has a control for it."""
    if _surface.get() == "page":
        return ""
    if _surface.get() == "library":
        spelling = re.sub(r"--([\w-]+)(?: (?!and )([\w=-]+))?", _as_keyword, spelling)
    return f" ({spelling})"


def _as_keyword(match: re.Match[str]) -> str:
    name, value = match[1].replace("-", "_"), match[2]
    if value and "=" in value:
        return '{}={{"{}": "{}"}}'.format(name, *value.split("="))
    return f'{name}="{value}"' if value else f"{name}=..."


@contextmanager
def shown_in(surface: Surface) -> Iterator[None]:
    """Says where the messages that are made meanwhile will be read."""
    token = _surface.set(surface)
    try:
        yield
    finally:
        _surface.reset(token)


def capitalised(title: str) -> str:
    """For the start of a sentence. A name such as k-means keeps its small letter."""
    return title if title[1:2] == "-" else title[:1].upper() + title[1:]
