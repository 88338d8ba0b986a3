"""Each text as the sum of its tokens' vectors. Only the direction of that sum is used."""

from collections.abc import Sequence
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Floats
from covey.chunks import in_parts
from covey.prepare.numerics import total
from covey.prepare.text.model import TextModel
from covey.prepare.text.words import BREAK, words_of
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import Work

STAGE = "Reading the texts"
# What a character costs, in the cells that `in_parts` counts.
_CELLS_A_CHARACTER = 20

Directions = NDArray[np.int8]
"""Texts by dimensions, each scaled to fill a byte. A text with no words is all zeros."""
# Every change to the preparation would otherwise read all the texts again.
_embedded: WeakKeyDictionary[Cells, tuple[int, Directions]] = WeakKeyDictionary()


def directions_of(column: Column, model: TextModel) -> Work[Directions]:
    """One for each row."""
    if _embedded.get(column.cells, [None])[0] != model.checksum:
        texts, codes = yield from column.find_levels()
        _embedded[column.cells] = model.checksum, (yield from embed([*texts, ""], model))[codes]
    return _embedded[column.cells][1]


def embed(texts: Sequence[str], model: TextModel) -> Work[Directions]:
    directions = np.zeros((len(texts), model.vectors.shape[1]), np.int8)
    tokens_of = cache(model.tokens_of)

    def add_up(part: slice) -> None:
        sums = np.zeros(directions[part].shape)
        for line, text in enumerate(texts[part]):
            tokens = [token for word in words_of(text) if word != BREAK for token in tokens_of(word)]
            sums[line] = np.add.reduce(model.vectors.take(tokens, axis=0), dtype=np.int32)
        directions[part] = np.rint(sums * 127 / abs(sums).max(axis=1, keepdims=True).clip(1))

    length = sum(map(len, texts)) // max(1, len(texts))
    yield from in_parts(len(texts), _CELLS_A_CHARACTER * (length + 10), add_up, STAGE)
    return directions


def unit_rows(rows: Floats) -> Floats:
    """Rows of zeros stay so."""
    lengths = np.sqrt(total(rows * rows, 1))
    return np.asarray(rows / np.where(lengths > 0, lengths, 1)[:, None])
