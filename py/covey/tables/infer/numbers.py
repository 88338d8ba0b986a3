"""Numbers as people write them: 1,234.5, 1.234,5, (12), 12-, $12, 12 %, 12 kg."""

import math
import re
import unicodedata
from collections import Counter

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.kernels.loader import loops
from covey.tables.cells import Cells, StoredNumbers, arrays_of, read_each
from covey.tables.infer.blanks import AMONG_NUMBERS
from covey.work import Progress, Work

STAGE = "Reading the table"
_PLAIN_BLOCK = 100_000

# Ł is what £ becomes when a Western file with few words is taken for a Central European one.
_CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|[ACRS])?\$|[€£Ł¥₹₩₽₺₪₫฿₦₱₴¢]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|BRL"
    r"|CZK|HUF|RUB|MXN|ZAR|NZD|SGD|HKD|KRW|TRY|kr\.?|Rs\.?|Rp|RM|TL|lei|zł|Kč|Ft|руб\.?|грн|лв\.?|円|元|원"
)
# A closed list, because "12B" and "3rd" are not measurements.
_UNITS = (
    r"[%‰°]|° ?[CF]|[kcmμn]?m[23]?|[kmμn]?g|[mdcμ]?[lL]|[mμn]?s|[kmμn]?g/[md]?[lL]|[mμn]mol/[lL]|[mμn]M|h"
    r"|[kKMGT]B|[kMG]?(?:Wh?|Hz|Pa)|km/h|m/s|mph|mpg|kcal|kJ|bpm|rpm|ppm|mmHg|psi|dB|hp|cc|oz|ft|in|mi|ha"
    r"|sq ?ft|(?:lb|min|sec|hr|yr|hour|minute|second|day|week|month|year|mile|unit|point|pt|pc)s?| [ACJKNVt]"
)
_IS_CURRENCY = re.compile(_CURRENCY).fullmatch
_INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
# Excel's accounting format writes zero as a dash beside the currency's sign.
_NO_MONEY = re.compile(rf"(?:{_CURRENCY}) *-|- *(?:{_CURRENCY})")
_MULTIPLE = re.compile(rf"(-?(?:{_CURRENCY}) ?[\d.,]+) ?([kKmMB]|[mb]n)")
_MULTIPLES = {"k": 1e3, "m": 1e6, "b": 1e9}
# ="12" and '12 keep a spreadsheet from reformatting a number.
_GUARDED = re.compile(r"=\"(.*)\"|'([^']*)'?")
_INVISIBLE = "\u200b\u200e\u200f\u202a\u202b\u202c\u2060\ufeff\u061c"
_FOREIGN = str.maketrans("−–’٫٬٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹", "--'.," + "0123456789" * 2, _INVISIBLE)
EITHER_MARK = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")


def _pattern(decimal: str) -> re.Pattern[str]:
    mark, gap = re.escape(decimal), "[, ']" if decimal == "." else "[. ']"
    grouped = rf"[1-9]\d{{0,2}}(?:{gap}\d{{3}})+|[1-9]\d?(?:{gap}\d\d)+{gap}\d{{3}}"  # The second is Indian.
    return re.compile(
        rf"(?P<open>\( *)?(?P<sign>[-+] ?)?(?:(?P<prefix>{_CURRENCY}) *(?P<inner>[-(])?)?"
        rf"(?P<whole>{grouped}|\d+|(?={mark}\d))(?:{mark}(?P<fraction>\d*))?(?P<exponent>[eE][-+]?\d+|D[-+]\d+)?"
        rf"(?P<after>-)?(?: *?(?P<suffix>{_CURRENCY}|{_UNITS}))? *(?P<close>\))?",
        re.ASCII,
    )


_PATTERNS = {decimal: _pattern(decimal) for decimal in ".,"}
_IS_SIMPLE = {mark: re.compile(rf"-?[0-9]{{1,30}}(?:[{mark}][0-9]{{1,30}})?").fullmatch for mark in ".,"}
_GAPS = str.maketrans("", "", ",. '")


def parse(text: str, decimal: str) -> tuple[float, str] | None:
    """The number in `text` and its unit. A blank is NaN; None means that it is neither."""
    if _IS_SIMPLE[decimal](text):
        return float(text.replace(",", ".")), ""
    text = text.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_FOREIGN)
    match = _PATTERNS[decimal].fullmatch(text) if len(text) < 400 else None
    if not match or (match["prefix"] and match["suffix"]):
        return _parse_unusual(text, decimal) or (match and _parse_match(match))
    return _parse_match(match)


def _parse_unusual(text: str, decimal: str) -> tuple[float, str] | None:
    if text.lower() in AMONG_NUMBERS:
        return math.nan, ""
    if text[0] in "='" and (guarded := _GUARDED.fullmatch(text)):
        return parse((guarded[1] or guarded[2] or "").lstrip("='"), decimal)
    if multiple := _MULTIPLE.fullmatch(text):
        amount = parse(multiple[1], decimal)
        return amount and (amount[0] * _MULTIPLES[multiple[2][0].lower()], amount[1])
    if _NO_MONEY.fullmatch(text):
        return 0.0, ""
    return (math.inf, "") if _INFINITY.fullmatch(text) else None


def _parse_match(match: re.Match[str]) -> tuple[float, str] | None:
    opened, sign, prefix, inner, whole, fraction, exponent, after, suffix, closed = match.groups("")
    signs = (opened + sign + inner + after).strip()
    if len(signs) > 1 or (signs == "(") != bool(closed):
        return None
    value = float(f"{whole.translate(_GAPS)}.{fraction}0{exponent.replace('D', 'e')}")
    unit = prefix + suffix.strip()
    return (value if signs in ("", "+") else -value), (unit.removesuffix("s") if len(unit) > 2 else unit)


def is_number(text: str) -> bool:
    """Whether `text` is a number under either decimal mark."""
    parsed = parse(text, ".") or parse(text, ",")
    return parsed is not None and not math.isnan(parsed[0])


def is_word(text: str) -> bool:
    """Whether `text` is neither a number nor a blank."""
    return not (parse(text, ".") or parse(text, ","))


def plain_numbers(cells: Cells, decimal: str) -> Floats:
    """The cells that are only a sign, digits and an exponent, at full speed. The rest are NaN."""
    if isinstance(cells, StoredNumbers):
        return np.where(np.isinf(cells.values), np.nan, cells.values.astype(np.float64))
    values = np.empty(len(cells))
    loops.plain_numbers(*arrays_of(cells), values, ord(decimal))
    return values


def read_numbers(cells: Cells, decimal: str) -> Work[tuple[Floats, Flags]]:
    """Each cell's number or NaN, and which cells are strays: words, infinities, or in another unit."""
    values = np.empty(len(cells))
    for start in range(0, len(cells), _PLAIN_BLOCK):
        yield Progress(STAGE, 0)
        values[start : start + _PLAIN_BLOCK] = plain_numbers(cells[start : start + _PLAIN_BLOCK], decimal)
    fancy = np.flatnonzero(np.isnan(values))
    fancy = fancy[cells[fancy].lengths > 0]
    if not len(fancy):
        return values, np.zeros(len(cells), np.bool_)

    units = {"": 0}

    def read(text: str) -> tuple[float, int]:
        value, unit = parse(text, decimal) or (math.inf, "")
        return value, units.setdefault(unit, len(units))

    unit_of = np.zeros(len(cells), np.int32)
    values[fancy], unit_of[fancy] = (yield from read_each(cells[fancy], read)).T
    strays = np.isinf(values)
    if len(units) > 1:
        strays |= _in_another_unit(values, unit_of, list(units))
    strays |= _with_the_other_mark(cells, values, fancy)
    values[strays] = np.nan
    return values, strays


def _with_the_other_mark(cells: Cells, values: Floats, fancy: Ints) -> Flags:
    """A rare 1,125 among numbers like 3.5 may be a slip of the finger, so it is not taken for thousands."""
    slips = np.zeros(len(values), np.bool_)
    large = fancy[np.abs(values[fancy]) >= 1000]
    if 0 < len(large) <= min(1000, len(values) / 4):
        slips[large] = [bool(EITHER_MARK.fullmatch(text)) for text in cells[large].texts()]
        rest = np.abs(values[~slips & np.isfinite(values)])
        slips &= rest.max(initial=0) < 100 and np.count_nonzero(rest % 1) * 2 > len(rest)
    return slips


def _in_another_unit(values: Floats, unit_of: np.ndarray, units: list[str]) -> Flags:
    measured = np.isfinite(values) & (values != 0)
    counts = Counter(dict(zip(units, np.bincount(unit_of[measured], minlength=len(units)), strict=True)))
    usual = next(unit for unit, _ in counts.most_common() if unit)
    # A bare 12 beside $12 or 12 kg means the same. Beside 12% it may not, and a rare "5 m" may be millions.
    if not _IS_CURRENCY(usual) and counts[""] > counts[usual]:
        usual = ""
    allowed = [units.index(usual)] if usual == "%" else [0, units.index(usual)]
    other: Flags = measured & ~np.isin(unit_of, allowed)
    return other
