"""Empty space between two sets of rows, of any shape. It needs only their distances.

Take the closest pair across the two sets. If the rows did not thin out there, the next row from
either end would be as likely to lie across the space as behind it. So j rows that are all nearer to
one end than the other end is have a chance of at most 2⁻ʲ, at each of the n places it might happen.
It finds only clean separation: one stray row in between hides it.
"""

import numpy as np

from covey.arrays import Flags, Floats


def moat_chance(distances: Floats, first: Flags, second: Flags) -> float:
    sides = np.flatnonzero(first), np.flatnonzero(second)
    if not (len(sides[0]) and len(sides[1])):
        return 1.0
    across = distances[np.ix_(*sides)]
    ends = np.unravel_index(across.argmin(), across.shape)
    # Repeats of a row count once, and near-ties not at all: a lattice has empty space everywhere.
    nearer = [
        len(np.unique(reach[reach < across[ends] * (1 - 1e-9)]))
        for reach in (distances[side[end], side] for side, end in zip(sides, ends, strict=True))
    ]
    return min(1.0, len(distances) * 0.5 ** min(nearer))
