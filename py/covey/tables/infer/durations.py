"""Lengths of time, and telling them from times of day."""

import re
from collections.abc import Sequence

import numpy as np

_DECIMAL = r"\d{1,9}(?:[.,]\d{1,9})?"
_COLONS = re.compile(
    r"(-?)(?:(-?\d{1,6}) days?,? \+?)?(?:(\d{1,6}):(?=\d\d:))?(\d{1,6}):([0-5]\d(?:[.,]\d{1,9})?)"
)
_UNITS = re.compile(
    rf"(-?)P?(?:({_DECIMAL}) ?d(?:ays?)?,? ?)?T?(?:({_DECIMAL}) ?h(?:(?:ou)?rs?)?,? ?)?"
    rf"(?:({_DECIMAL}) ?m(?:in(?:ute)?s?)?,? ?)?(?:({_DECIMAL}) ?s(?:ec(?:ond)?s?)?)?",
    re.IGNORECASE,
)
_SECONDS = (86_400, 3_600, 60, 1)
_LENGTH_NAME = re.compile(
    r"\b(duration|elapsed|length|lap|pace|split|swim|bike|run|runtime|wait(ing)?|delay|spent|worked|played|total"
    r"|avg|average|mean|net|chip|gun|official|moving|talk|hold|handle|toi|mp|min(ute)?s|hours"
    r"|dauer|durée|duración)\b"
)
_CLOCK_NAME = re.compile(
    r"\b(start(ed)?|end(ed)?|arriv\w+|depart\w+|open(ing|s|ed)?|clos\w+|at|in|out|of day|clock"
    r"|timestamp|bed ?time|wake\w*|sunrise|sunset|hour|uhrzeit|heure|hora)\b"
)
# Few things are recorded before six in the morning, and few last longer than six hours.
_EARLY = 6


def parse_duration(text: str) -> float | None:
    """The seconds in 25:10, 1:05:00, "2 days 01:00:00", "1h 5m" or PT1H5M. 25:10 is minutes."""
    found = _COLONS.fullmatch(text) or _UNITS.fullmatch(text)
    if not found or not any(parts := found.groups()[1:]):
        return None
    days, *rest = (
        float(part.replace(",", ".")) * unit if part else 0
        for part, unit in zip(parts, _SECONDS, strict=True)
    )
    # Python and pandas write minus one hour as "-1 days +23:00:00".
    return sum(rest) - days if found[1] and days else -sum(rest) if found[1] else days + sum(rest)


def are_durations(texts: Sequence[str], name: str, *, is_declared: bool) -> bool:
    """Whether a sample of a column's filled cells are lengths of time. `name` is its heading's words."""
    timed = [text for text in texts if parse_duration(text) is not None]
    # Beside "1:5", "6:10" is a range or a score.
    if len(timed) * 2 <= len(texts) or len(timed) < 0.9 * sum(":" in text for text in texts):
        return False
    colons = [found for text in timed if (found := _COLONS.fullmatch(text))]
    if not colons:  # Alone, "5 m" may be metres and "3D" a seat.
        return any(len(re.findall(r"\d+[^\d.,]+", text)) > 1 or text.startswith("PT") for text in timed)
    leading = np.array([int(found[3] or found[4]) for found in colons])
    is_no_clock = any(found[1] or found[2] or (not found[3] and len(found[5]) > 2) for found in colons)
    if is_declared or is_no_clock or (leading.max() > 24 and not _CLOCK_NAME.search(name)):
        return True
    if _LENGTH_NAME.search(name):
        return True
    steps = np.diff([parse_duration(text) or 0 for text in timed])
    is_log = len(steps) > 2 and (steps == steps[0]).mean() > 0.8
    return bool(np.median(leading) < _EARLY) and not is_log and not _CLOCK_NAME.search(name)
