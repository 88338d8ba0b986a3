"""Opening gzip and zip files, without trusting what they say about their size."""

import gzip
import io
import re
import zipfile
from typing import IO

from covey.errors import CoveyError
from covey.tables.formats.damage import refusing_damage
from covey.tables.grid import check_bytes
from covey.wording import flag
from covey.work import Progress, Work

_BLOCK_BYTES = 2_000_000
_UNPACKED = "Unpacked, this file"


def unpack(content: bytes) -> Work[bytes]:
    """The table inside a gzip or zip file. Anything else, a workbook included, comes back as it is."""
    with refusing_damage("This packed file", "It may be cut short: download or save it again."):
        if content.startswith(b"\x1f\x8b"):
            content = yield from _read(gzip.GzipFile(fileobj=io.BytesIO(content)))  # type: ignore[arg-type]
        if not content.startswith(b"PK\x03\x04"):
            return content
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_bytes(sum(member.file_size for member in archive.infolist()), _UNPACKED)
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
        if any(name == "content.xml" or name.startswith("xl/") for name in names):
            return content
        if "covey.json" in names:
            raise CoveyError(
                f"This is a Covey project, not a table. Open it by itself{flag('covey.open_project')}."
            )
        if len(names) != 1:
            raise CoveyError(f"This zip file holds {len(names):,} files. Unzip it, and choose one table.")
        inner = yield from _read(archive.open(names[0]))
        if inner.startswith(b"PK\x03\x04"):
            raise CoveyError("This zip file holds a workbook or another zip file. Unzip it first.")
        return inner


def _read(stream: IO[bytes]) -> Work[bytes]:
    blocks, size = [], 0
    while block := stream.read(_BLOCK_BYTES):
        size += len(block)
        check_bytes(size, _UNPACKED)
        blocks.append(block)
        yield Progress("Unpacking the file", size / (size + 10 * _BLOCK_BYTES))
    return b"".join(blocks)
