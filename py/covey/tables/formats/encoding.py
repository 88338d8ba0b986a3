"""A text file's bytes, as UTF-8."""

import codecs

from covey.errors import CoveyError
from covey.wording import flag

# What spreadsheets save. Left to choose among all encodings, chardet misreads small tables.
_ENCODINGS = (
    "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 "
    "cp932 gb18030 cp949 mac-roman"
)


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str]:
    """`content` in UTF-8 with no byte-order mark, and the encoding that it had."""
    encoding = encoding or _encoding_of(content)
    try:
        encoding = codecs.lookup(encoding).name
        if encoding != "utf-8" or not content.isascii():
            content = content.decode(encoding).encode()
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise CoveyError(
            f"Line {line:,} is not text in the encoding {encoding}. "
            f"Choose another encoding{flag('--encoding')}, or save the file again as UTF-8."
        ) from error
    except (LookupError, ValueError) as error:
        raise CoveyError(f"There is no encoding called “{encoding}”. Try utf-8, utf-16 or cp1252.") from error
    return content.removeprefix(codecs.BOM_UTF8), encoding


def _encoding_of(content: bytes) -> str:
    # Plain ASCII has nothing to convert, which spares the page a download.
    if content.isascii() and 0 not in content:
        return "utf-8"
    import chardet

    guesses = chardet.detect_all(
        content,
        ignore_threshold=True,
        include_encodings=_ENCODINGS.split(),
        max_bytes=len(content),
        compat_names=False,
    )
    # The Western ñ and the Polish ń are one byte, and chardet often scores the two readings alike.
    guesses.sort(key=lambda g: (-g["confidence"], g["language"] != "pl", g["encoding"] != "cp1252"))
    found = guesses[0]
    if not found["encoding"]:
        raise CoveyError("This is not a table that Covey can read. Save it as CSV or XLSX.")
    return found["encoding"]
