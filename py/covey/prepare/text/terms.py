"""The words and phrases that set each group of texts apart, by class-based TF-IDF.

After Grootendorst (2022, arXiv 2203.05794), but a text counts a term once, so that no long one decides.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import log
from string import ascii_lowercase

from covey.prepare.text.words import BREAK, words_of

_MOST_TERMS = 8
_NAME_WORDS = 3
# Or else a group's main word would be in all of its terms.
_MOST_USES = 2
# A term of one text is an accident, and may be someone's name.
_LEAST_TEXTS = 2
# A term sets a group apart only if it is this many times as common there as elsewhere. In any language,
# that keeps out most of the words that every text has.
_LEAST_LIFT = 2
# A phrase is rarer than its words, and says more.
_PHRASE_BONUS = 1.6
# Words that open alike for so many letters are forms of one word.
_STEM = 5
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{2,})")
_FUNCTION_WORDS = {
    "English": "a able about after again all also am an and any anything are as at be because been before "
    "being but by can can't could did didn't do does doesn't don't for from get go got had has "
    "hasn't have haven't he her hi his how i i'd i'm i've if in into is isn't it it's its just "
    "know let like make many me more much my need no not now of on only or our please really see "
    "she should so some something still tell than that the their them then there these they this "
    "those to us very want was wasn't we were what what's when where which who why will with "
    "won't would yet you your down off out over up",
    "French": "au aux avec ce dans de des du elle en est et il je la le les ma mes mon ne pas pour que qui "
    "sur un une",
    "German": "am auf das dem den der die ein eine es für ich im ist mein meine mit nicht und von wie zu",
    "Spanish": "al con del el las lo los mi para por qué se una y",
}
_FILLERS = frozenset([*" ".join(_FUNCTION_WORDS.values()).split(), *ascii_lowercase])


def terms_of(text: str) -> set[str]:
    """Its words, and phrases of two or three that neither open nor close with a function word."""
    words = list(_split_unspaced(words_of(text)))
    telling = [word != BREAK and word not in _FILLERS for word in words]
    terms = {word for word, tells in zip(words, telling, strict=True) if tells}
    for length in (2, 3):
        for first in range(len(words) - length + 1):
            if telling[first] and telling[first + length - 1] and words[first + 1] != BREAK:
                terms.add(" ".join(words[first : first + length]))
    return terms


def distinguishing_terms(counts: Counter[str], size: int, overall: Counter[str], total: int) -> list[str]:
    """The best first, each with a word that those before it lack.

    Parameters
    ----------
    counts, overall
        How many of the group's `size` texts have each term, and how many of all the `total` texts.
    """
    scores = {}
    for term, count in counts.items():
        elsewhere = (overall[term] - count) / max(1, total - size)
        if count >= _LEAST_TEXTS and count / size >= _LEAST_LIFT * elsewhere:
            bonus = _PHRASE_BONUS if " " in term else 1
            scores[term] = round(bonus * count * log(1 + total / overall[term]), 9)
    chosen, uses = list[str](), Counter[str]()
    for term in sorted(scores, key=lambda term: (-scores[term], -len(term), term)):
        used = [uses[stem] for stem in _stems(term)]
        if min(used) == 0 and max(used) < _MOST_USES:
            chosen.append(term)
            uses.update(_stems(term))
        if len(chosen) == _MOST_TERMS:
            break
    return chosen


def topic_name(terms: Sequence[str]) -> str:
    """The first few words of `terms`, with none twice: "Card payment, declined"."""
    parts: list[str] = []
    for term in terms:
        # A phrase takes the place of its own words.
        others = [part for part in parts if not _stems(part) <= _stems(term)]
        if not _stems(term) & _stems(" ".join(others)):
            parts = [*others, term]
        if len(_stems(" ".join(parts))) >= _NAME_WORDS:
            break
    name = ", ".join(parts)
    return name[:1].upper() + name[1:]


def _stems(term: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in term.lower().split() if word not in _FILLERS}


def _split_unspaced(words: Sequence[str]) -> Iterator[str]:
    """With each pair of adjacent characters as a word, as search engines do."""
    for word in words:
        for piece in [word] if word.isascii() else filter(None, _UNSPACED.split(word)):
            if piece.isascii() or not _UNSPACED.match(piece):
                yield piece
            else:
                for first in range(len(piece) - 1):
                    yield from (piece[first : first + 2], BREAK)
