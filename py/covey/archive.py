"""Members of a zip file, written and read a piece at a time."""

import io
import zipfile
from typing import IO

from covey.work import Progress, Work

_PIECE_BYTES = 1_000_000


def open_member(archive: zipfile.ZipFile, name: str, most_bytes: int = 0) -> IO[bytes]:
    """A new member. It has no date of its own, so the same work always gives the same file."""
    # The fastest level, since packing is most of the wait.
    archive.compression, archive.compresslevel = zipfile.ZIP_DEFLATED, 1
    return archive.open(name, "w", force_zip64=most_bytes > zipfile.ZIP64_LIMIT)


def write_member(archive: zipfile.ZipFile, name: str, content: bytes) -> Work[None]:
    with open_member(archive, name, 2 * len(content)) as member:
        for start in range(0, len(content), _PIECE_BYTES):
            member.write(content[start : start + _PIECE_BYTES])
            yield Progress("Packing", start / len(content))


def read_member(archive: zipfile.ZipFile, name: str) -> Work[bytes]:
    """No more than its stated size: zipfile stops there, and then fails the checksum."""
    content = io.BytesIO()
    with archive.open(name) as member:
        while piece := member.read(_PIECE_BYTES):
            yield Progress("Unpacking", content.tell() / archive.getinfo(name).file_size)
            content.write(piece)
    return content.getvalue()
