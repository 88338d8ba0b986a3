"""Opens Parquet or Arrow bytes. Run as a script, it decodes them from its input and keeps nothing.

Some damaged files make the Rust reader abort the whole process, which no handler can catch. So they are
tried in a process of their own first, which starts quickly because this file imports nothing of Covey's.
"""

import io
import sys
from typing import Any

from arro3.io import read_ipc, read_ipc_stream, read_parquet


def open_batches(content: bytes) -> Any:
    if content.startswith(b"PAR1"):
        return read_parquet(io.BytesIO(content))
    return (read_ipc if content.startswith(b"ARROW1") else read_ipc_stream)(io.BytesIO(content))


if __name__ == "__main__":
    reader, cells = open_batches(sys.stdin.buffer.read()), 0
    width = len(reader.schema)
    for batch in reader:
        if (cells := cells + batch.num_rows * width) > int(sys.argv[1]):
            break
