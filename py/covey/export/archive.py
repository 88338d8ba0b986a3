"""Members of a zip file, written and read a piece at a time."""

import zipfile
from typing import IO

from covey.work import Progress, Work

_PIECE_BYTES = 1_000_000


def open_member(archive: zipfile.ZipFile, name: str, most_bytes: int = 0) -> IO[bytes]:
    """A new member. It has no date of its own, so the same work always gives the same file."""
    # The fastest level takes a quarter of the usual time, for a file about a fifth larger.
    archive.compression, archive.compresslevel = zipfile.ZIP_DEFLATED, 1
    return archive.open(name, "w", force_zip64=most_bytes > zipfile.ZIP64_LIMIT)


def write_member(archive: zipfile.ZipFile, name: str, content: bytes) -> Work[None]:
    with open_member(archive, name, 2 * len(content)) as member:
        for start in range(0, len(content), _PIECE_BYTES):
            member.write(content[start : start + _PIECE_BYTES])
            yield Progress("Packing", start / len(content))


def read_member(archive: zipfile.ZipFile, name: str) -> Work[bytes]:
    """No more than its stated size: zipfile stops there, and then fails the checksum."""
    pieces: list[bytes] = []
    with archive.open(name) as member:
        while piece := member.read(_PIECE_BYTES):
            yield Progress("Unpacking", len(pieces) * _PIECE_BYTES / archive.getinfo(name).file_size)
            pieces.append(piece)
    return b"".join(pieces)
