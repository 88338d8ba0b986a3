"""An anchor: what is remembered of a named cluster, small enough to travel in a link."""

import base64
import struct
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint32]

SAMPLED_ROWS = 256
"""Estimates a Jaccard similarity to within about 0.03."""
LINKED_ROWS = 24
"""Keeps a link to about 200 characters a name."""

_HEAD = struct.Struct("<IIIeB")
_COORDINATE = np.dtype([("feature", "<u2"), ("mean", "<f4")])


@dataclass(frozen=True)
class Anchor:
    size: int
    points: int
    """How many rows were clustered in all."""
    digest: int
    """Of the table's values, to tell a new table from a new Recipe."""
    separation: float
    """From the centre to the nearest other one, in standard deviations."""
    centre: dict[int, float]
    """The mean of a few features, in the table's units, by the hash of the feature's name."""
    rows: Hashes
    """The smallest hashes of its rows: a random sample of them (a bottom-k sketch)."""

    def for_link(self) -> "Anchor":
        return replace(self, rows=self.rows[:LINKED_ROWS])

    def to_text(self) -> str:
        head = _HEAD.pack(self.size, self.points, self.digest, self.separation, len(self.centre))
        with np.errstate(over="ignore"):
            centre = np.array(list(self.centre.items()), _COORDINATE)
        packed = head + centre.tobytes() + self.rows.astype("<u4").tobytes()
        return base64.urlsafe_b64encode(packed).decode().rstrip("=")

    @staticmethod
    def from_text(text: str) -> "Anchor | None":
        """None if the text is no anchor, as in a link that was cut short."""
        try:
            packed = base64.urlsafe_b64decode(text + "==")
            size, points, digest, separation, width = _HEAD.unpack_from(packed)
            centre = np.frombuffer(packed, _COORDINATE, width, _HEAD.size)
            rows = np.frombuffer(packed, "<u4", offset=_HEAD.size + centre.nbytes)
        except (ValueError, struct.error):
            return None
        if not 0 < len(rows) <= size <= points:
            return None
        return Anchor(size, points, digest, separation, dict(centre.tolist()), rows)
