"""A text file's bytes, as UTF-8."""

import codecs
import re

from covey.errors import CoveyError
from covey.wording import flag

# What spreadsheets save. Left to choose among all encodings, chardet misreads small tables.
_ENCODINGS = (
    "utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874 "
    "cp932 gb18030 big5hkscs cp949 mac-roman"
)
_UTF_16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Standing alone, this byte would be taken for the Polish letter Ł.
_POUND_SIGN = re.compile(rb"(?<![A-Za-z\x80-\xff])\xa3(?![A-Za-z\x80-\xff])")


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
    # UTF-16 can pass for UTF-8, but for a zero byte beside every letter.
    if content.count(0, 0, 1000) * 8 > len(content[:1000]) or content.startswith(_UTF_16_MARKS):
        evidence = content[:200_000]
    else:
        try:
            if not content.isascii():
                content.decode()
            return "utf-8"
        except UnicodeDecodeError as error:
            # Rows of plain digits would drown out the few letters that tell one encoding from another.
            nearby = _POUND_SIGN.sub(b"", content[max(0, error.start - 1000) : error.start + 500_000])
            evidence = b"\n".join(line for line in nearby.splitlines() if not line.isascii())[:50_000]
    import chardet

    found = chardet.detect(evidence, include_encodings=_ENCODINGS.split(), empty_input_encoding="cp1252")
    if not found["encoding"]:
        raise CoveyError("This is not a table that Covey can read. Save it as CSV or XLSX.")
    return found["encoding"]
