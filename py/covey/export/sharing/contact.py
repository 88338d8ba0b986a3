"""Whether a column looks like a way to reach or trace people."""

import re

from covey.tables.table import Column

_HEADING = re.compile(
    r"e.?mail|\b(mail|courriel|correo|tel|mobile?|cell (no|number)|handy|fax|whatsapp|contact|street|"
    r"stra(ß|ss)e|calle|ip|ssn|iban|passport)\b|phone|t[eé]l[eé]fon|add?ress|direcci[oó]n|indirizzo|endere[cç]o"
)
_STREET = "street|st|road|rd|avenue|ave|lane|ln|drive|dr|way|boulevard|blvd|court|ct|place|pl|close|square"
_CELL = re.compile(
    "|".join(
        [
            r"[^\s@]@[\w-]+\.\w|^@\w",  # An email address or a handle.
            r"\+\d[\d ()./-]{6,}\d|(?<!\w)\(?0\d[\d ()/-]{7,}\d\b",  # A phone number, by its prefix.
            r"\b\d{3}\)?[ .-]\d{2,3}[ .-]\d{4}\b",  # A North American one, or a social security number.
            r"\b\d{1,3}(\.\d{1,3}){3}\b",  # An IP address.
            rf"\b\d+\w?,? (\w+ ){{1,3}}({_STREET})\b|\b(rue|calle|via|rua) \w.*\d|\d,? rue \w",
            r"(stra(ß|ss)e|\wstr\.|weg|gasse|straat|gatan|vej) \d",
        ]
    ),
    re.IGNORECASE,
)
_SAMPLED_CELLS = 1000
# One stray match among many names, such as a product called "9 Mile Road", is not a list of contacts.
_LEAST_SHARE = 0.05


def looks_like_contact_details(column: Column) -> bool:
    """By its heading, or by its cells: email and street addresses, phone numbers and the like."""
    if _HEADING.search(column.name.casefold().replace("_", " ")):
        return True
    if column.kind == "date":
        return False
    texts = [text[:200] for text in column.cells.sample(_SAMPLED_CELLS) if text]
    return sum(bool(_CELL.search(text)) for text in texts) > _LEAST_SHARE * len(texts)
