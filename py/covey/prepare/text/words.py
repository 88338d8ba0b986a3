"""The words of a text, without what says nothing of its topic: case, links, markup and serial numbers."""

import re
import unicodedata

BREAK = "."
"""Stands among the words for punctuation, and for whatever was taken out."""

# About 600 words. A text has shown its topic by then, and what follows is often a quoted thread.
_MOST_CHARACTERS = 4000
_NO_TOPIC = re.compile(
    "|".join(
        [
            r"(https?://|www\.)[!-~]+",
            r"(?<![\w.+-])[\w.+-]+@[\w.-]+",  # An email address.
            r"</?[a-z][^<>]{0,200}>|&#?\w{2,8};",  # HTML.
            r"\b\d+\b|\b(?=\w*\d{3})\w+",  # A number, or a code with one in it.
            r"\B'|'\B",  # A quotation mark, where an apostrophe has letters on both sides.
        ]
    ),
    re.ASCII,
)


class _Spacing(dict[int, str]):
    """For `str.translate`. It goes by category, since `\\w` misses the vowel signs of Hindi and Thai."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Cf" or character in "\ufe0e\ufe0f":
            spaced = ""
        elif category[0] in "LMN" or character == "'":
            spaced = character
        # An emoji that is newer than this Python is unassigned.
        elif category in ("So", "Cn"):
            spaced = f" {character} "
        else:
            spaced = " " if character in " -_" else f" {BREAK} "
        self[code] = spaced
        return spaced


_SPACING = _Spacing()


def words_of(text: str) -> list[str]:
    """In a script that has no spaces, a word runs from one punctuation mark to the next."""
    plain = unicodedata.normalize("NFKC", text[:_MOST_CHARACTERS]).lower().replace("’", "'")
    return _NO_TOPIC.sub(BREAK, plain).translate(_SPACING).split()
