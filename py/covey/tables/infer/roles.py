"""What each column is for. A number stays a feature unless its name and its values both say otherwise."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from covey.arrays import Floats
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Column, Role
from covey.work import Progress, Work

_THING = (
    "row|record|line|serial|seq|case|entry|obs|observation|customer|cust|client|user|member|account|acct|order"
    "|invoice|ticket|patient|subject|participant|respondent|student|employee|person|passenger|sample|item"
    "|product|store|policy|card|transaction|ref|reference|gene|s|sl|sr"
)
# Matched against the name in lower case, with one space between its words.
_ID = re.compile(
    rf"(.* )?(id|ids|uuid|guid|identifier|sku|isbn|ean|upc|barcode|ssn|pmid|entrez(gene)?|code|fips)( \d)?"
    rf"|(id|fips) .*|({_THING}) ?(id|no|nr|num|number|#|key|index|idx)|rownames?|row names?"
    r"|\w{3,}(?<=[^aeiloprumv])id|\w{3,}(nummer|nr)|seqn|matricule|identifiant|c[oó]digo|n[uú]m[eé]ro"
)
_ID_IF_DISTINCT = re.compile(rf"{_THING}|#|no|nr|n°|number|key|idx|index|name|unnamed \d+|level 0|column 1")
_POSTCODE = re.compile(
    r"(.* )?(zip\d?|zip ?code|code postal|postleitzahl|mobile|tel|post ?code|postal( ?code)?|plz"
    r"|pin ?code|cep|(tele)?phone|fax)( no| number)?"
)
_CLASS = re.compile(r"(.* )?(class|label|cluster)( id| label| no| number)?|target|labels|classes|clusters")
_CLASS_IF_FEW = re.compile(
    r"(class|label|cluster|target) (?!size|count)\w+"
    r"|species|cultivar|variety|group|category|segment|type|outcome|diagnosis|truth"
)
# What Covey's own exports add.
_RESULT = re.compile(r"(filled cells|left out|cluster (name|confidence|doubtful))( \d+)?")
_TIME = re.compile(
    r"(.* )?(date|datetime|timestamp|time|dob|created|updated|day|month|period)( .*)?|.* (at|on)"
)
_DATE = re.compile(r"\b(date|datetime|timestamp|dob|epoch|birthday|fecha)\b|datum\b")
_EVENT = re.compile(
    r"(.* )?(joined|born|hired|signed up|sign ?up|registered|opened|closed|created|updated|since|expiry"
    r"|expires|due|start|end|started|ended|shipped|ordered|last (seen|visit|login|order|purchase)|day|data)"
)
_MEASURE = re.compile(
    r"[xyzt]\d?|(.* )?(value|age|dose|depth|height|weight|length|width|size|distance|score|count|price|income"
    r"|amount|temperature|temp|time|hours|days|years|level|rating"
    r"|direction|angle|bearing|speed|revenue|gdp)( .*)?|[a-d]|[vf] ?\d+"
)
_PERSON = {"subject", "subj", "patient", "participant", "respondent"}
_CHROMOSOME = {"chr", "chrom", "# chrom", "chromosome", "seqnames"}
_POSITION = {
    "start",
    "end",
    "stop",
    "pos",
    "position",
    "length",
    "width",
    "strand",
    "chrom start",
    "chrom end",
}
_NAME = re.compile(r"(.* )?(name|names|label|title|symbol)|gene|sample|country|city|state")
_PICTURE = re.compile(
    r"data:image/.*|.*\.(png|jpe?g|gif|webp|svg|avif|bmp)([?#].*)?", re.IGNORECASE | re.DOTALL
)
_PICTURE_NAME = re.compile(
    r"(.* )?(image|img|picture|photo|thumbnail|portrait|avatar|icon|logo|poster)( .*)?"
)

_WHY = {
    "id": "looks like an ID",
    "counter": "looks like a row counter",
    "postcode": "looks like a postcode or a phone number",
    "date": "looks like a date",
    "class": "is named like a known class",
    "position": "looks like a place on a chromosome",
    "result": "looks like part of an earlier result",
    "sparse": "is more than half blank",
    "padded": "looks like a code, with leading zeros or over 15 digits",
}


def names_a_measure(name: str) -> bool:
    words = _words(name)
    return len(words) > 2 and bool(_MEASURE.fullmatch(words)) and not _ID.fullmatch(words)


def find_roles(
    columns: Sequence[Column], fixed: Mapping[int, Role], misread: Collection[int], *, unnamed_first: bool
) -> Work[list[Column]]:
    """The columns, which come as features, with their roles. The `misread` only seem to be blank."""
    words = [_words(column.name) for column in columns]
    numeric = sum(column.numbers is not None for column in columns)
    dated = len({"year", "quarter", "month", "day"}.intersection(words)) > 1
    located = not _CHROMOSOME.isdisjoint(words)
    roles: list[Role] = []
    reasons: dict[int, str] = {}
    for place, (column, name) in enumerate(zip(columns, words, strict=True)):
        yield Progress(STAGE, place / len(columns))
        if place in fixed:
            roles.append(fixed[place])
        elif column.numbers is None:
            roles.append(_text_role(column, name))
            if column.kind != "date" and all(text.strip().isdigit() for text in column.cells.sample(10)):
                reasons[place] = "postcode" if _POSTCODE.fullmatch(name) else "padded"
        else:
            # readr calls a column with no name "...1".
            is_unnamed = not place and (unnamed_first or column.name == "...1")
            name = "unnamed 0" if is_unnamed else name
            reason = _why_no_feature(column.numbers, name, place, numeric, dated)
            if reason == "sparse" and place in misread:
                reason = None
            if located and (name in _CHROMOSOME or name in _POSITION):
                reason = "position"
            roles.append("feature" if not reason else "describe" if reason in ("class", "date") else "ignore")
            if reason:
                reasons[place] = reason

    if "feature" not in roles:
        for place in _last_resort(columns, words, roles, reasons, fixed):
            roles[place] = "feature"
    if "label" not in roles:
        label = _find_label(columns, words, roles, reasons, fixed)
        if label is not None:
            roles[label] = "label"
    return [
        replace(column, role=role, aside=_WHY.get(reasons.get(place, ""))) if role != "feature" else column
        for place, (column, role) in enumerate(zip(columns, roles, strict=True))
    ]


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+°?|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]))).lower()


def _text_role(column: Column, name: str) -> Role:
    texts = [text.strip() for text in column.cells[column.cells.lengths > 4].sample(20)]
    hinted = _PICTURE_NAME.fullmatch(name)
    pictures = sum(bool(_PICTURE.fullmatch(t) or (hinted and re.match("https?://", t))) for t in texts)
    if pictures and pictures >= 0.8 * len(texts):
        return "picture"
    is_code = _ID.fullmatch(name) or _POSTCODE.fullmatch(name)
    if column.kind == "category" and not is_code:
        return "describe"
    return "ignore"


def _why_no_feature(numbers: Floats, name: str, place: int, numeric: int, dated: bool) -> str | None:
    values = numbers[~np.isnan(numbers)]
    if len(values) * 2 < len(numbers):
        return "sparse"
    if _RESULT.fullmatch(name):
        return "result"
    if re.fullmatch(r"cluster \d", name) and values.min() == 1 and not (values % 1).any():
        return "class"
    if name == "rownames":
        return "id"
    is_whole = not ((values[:50] % 1).any() or (values % 1).any())
    # "Middle class" may be a share of people.
    if (
        _CLASS.fullmatch(name)
        and (is_whole or " " not in name)
        and not re.search(r"\b(of|per|in|to)\b", name)
    ):
        return "class"
    low, high = values.min(), values.max()
    if _are_dates(values, name, low, high):
        return "date"
    if not is_whole or low < 0:
        return None
    if name in ("year", "yr", "jahr", "année", "año") and low >= 1000 and high <= 2200:
        return "date"
    if dated and name in ("quarter", "month", "day") and high <= 31:
        return "date"
    if _POSTCODE.fullmatch(name) and high >= (100_000 if name.endswith("phone") else 1000):
        return "postcode"
    if (_ID.fullmatch(name) and not re.search(r"\b(of|per)\b", name)) or (name in _PERSON and high > 1):
        return "id"
    if _CLASS_IF_FEW.fullmatch(name) and high <= 10 and len(values) >= 30:
        return "class"
    counts_up = high - low == len(numbers) - 1 and bool((np.diff(values) == 1).all())
    if _ID_IF_DISTINCT.fullmatch(name) and (name != "column 1" or (counts_up and len(values) >= 10)):
        if counts_up:
            return "counter"
        if (not place and len(np.unique(values)) == len(values)) or name.startswith("unnamed"):
            return "id"
    if counts_up and len(values) >= (8 if low <= 1 else 20):
        # R calls its row numbers X when it reads its own file back.
        from_r = name == "x" and low == 1 and not place and numeric > 3
        if from_r or (not _MEASURE.fullmatch(name) and (low <= 1 or not place)):
            return "counter"
    # What is left of a counter after some rows were removed.
    is_dense = not place and len(values) >= 30 and high - low < 3 * len(values)
    return "id" if is_dense and not _MEASURE.fullmatch(name) and (np.diff(values) > 0).all() else None


def _are_dates(values: Floats, name: str, low: float, high: float) -> bool:
    if low >= 19_000_101 and high <= 21_001_231:
        some = values[:500]
        is_valid = np.isin(some // 100 % 100, range(1, 13)) & np.isin(some % 100, range(1, 32))
        if is_valid.all() and (len(some) >= 5 or _TIME.fullmatch(name)):
            return True
    # Spreadsheets count days since 1900, and computers seconds or milliseconds since 1970.
    spans = [(4e8, 4e9), (4e11, 4e12)] if _TIME.fullmatch(name) or _DATE.search(name) else []
    if _DATE.search(name):
        spans.append((10_000, 60_000))
    elif _EVENT.fullmatch(name):
        spans += [(32_000, 50_000), (9e8, 2.2e9)]
    return any(start <= low and high <= stop for start, stop in spans)


def _last_resort(
    columns: Sequence[Column],
    words: list[str],
    roles: list[Role],
    reasons: dict[int, str],
    fixed: Mapping[int, Role],
) -> list[int]:
    """The features of a table that has no measurements."""
    free = [place for place in range(len(columns)) if place not in fixed]
    categories = [
        place
        for place in free
        if columns[place].kind == "category"
        and roles[place] == "describe"
        and not _RESULT.fullmatch(words[place])
        and columns[place].missing * 2 <= len(columns[place].cells)
    ]
    numbers = [
        p for p in free if columns[p].numbers is not None and reasons.get(p) not in ("sparse", "result")
    ]
    return (
        [place for place in categories if not _CLASS.fullmatch(words[place])]
        or [place for place in numbers if reasons[place] in ("class", "date")]
        or numbers
        or categories
    )


def _find_label(
    columns: Sequence[Column],
    words: list[str],
    roles: list[Role],
    reasons: dict[int, str],
    fixed: Mapping[int, Role],
) -> int | None:
    """Names beat other texts and IDs, which beat dates and counters. Then the first column wins."""
    ranked: list[tuple[float, int]] = []
    for place, (column, name) in enumerate(zip(columns, words, strict=True)):
        reason = reasons.get(place)
        if (
            place in fixed
            or _RESULT.fullmatch(name)
            or roles[place] in ("feature", "picture")
            or reason in ("class", "sparse", "postcode", "position", "result")
        ):
            continue
        texts = column.cells.sample(500)
        distinct = len({text.strip() for text in texts} - {""}) / len(texts)
        if distinct < 0.8 or np.median([len(text) for text in texts]) > 100:
            continue
        if column.kind == "date" or reason == "date":
            rank: float = 3
        elif column.numbers is not None:
            rank = 4 if reason == "counter" else 2 if (np.diff(column.numbers) == 1).all() else 1
        else:
            rank = 0 if not place or _NAME.fullmatch(name) else 1 if place < 3 or _ID.fullmatch(name) else 2.5
            rank += 0.4 * bool(_ID.fullmatch(name) or reason)
        ranked.append((rank, place))
    return min(ranked)[1] if ranked else None
