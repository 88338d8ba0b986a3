"""Telling free text, which people wrote, from names and from the answers on a list."""

import re

from covey.tables.cells import Cells
from covey.tables.programs import heading_words

_HEADING = re.compile(
    r"\b(comment\w*|komment\w+|coment\w+|notes?|remarks?|feedback|reviews?|text|messages?|description|body"
    r"|complaints?|abstract|summary|verbatim)$"
)
# Chinese, Japanese and Thai have no spaces, and two or three characters to a word.
_WORD = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]{1,3}|\S+")
# Words in a cell, on average: more than any name has; enough for a sentence; enough under such a heading.
_SURELY, _AS_SENTENCE, _IF_HEADED = 9, 5, 2
# A questionnaire's answers may be sentences too, but it offers no more than these.
_MOST_ANSWERS = 15


def is_free_text(name: str, cells: Cells) -> bool:
    texts = [text.strip() for text in cells[cells.lengths > 3].sample(200)]
    distinct = set(texts)
    if not texts or len(distinct) <= min(_MOST_ANSWERS, len(texts) / 2):
        return False
    written = [_WORD.findall(text[:300]) for text in distinct]
    length = sum(map(len, written)) / len(written)
    if length >= (_IF_HEADED if _HEADING.search(heading_words(name)) else _SURELY):
        return True
    # Names and titles have capitals or digits in most words, and sentences in few.
    later = [word for words in written for word in words[1:]]
    return length >= _AS_SENTENCE and sum(w[0].isalpha() and not w[0].isupper() for w in later) > 0.6 * len(
        later
    )
