"""A static embedding: a vector for each token. A text is the direction of the sum of its tokens' vectors."""

import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache, partial
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from covey.errors import CoveyError
from covey.prepare.text.words import BREAK, words_of
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import Work, in_parts

_WORD_START = "▁"
# Merging takes time in the square of a word's length, so a longer one is cut.
_LONGEST_WORD = 100

STAGE = "Reading the texts"
# What a character costs, in the cells that `in_parts` counts.
_CELLS_A_CHARACTER = 20

Directions = NDArray[np.int8]
"""Texts by dimensions, each scaled to fill a byte. A text with no words is all zeros."""
# Every change to the preparation would otherwise read all the texts again.
_embedded: WeakKeyDictionary[Cells, tuple[int, Directions]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class TextModel:
    vectors: NDArray[np.signedinteger[Any]]
    """Tokens by dimensions. Whole numbers, so that their sums are exact on every platform."""
    tokens_of: Callable[[str], list[int]]

    @cached_property
    def checksum(self) -> int:
        return zlib.crc32(self.vectors.data)


@lru_cache(maxsize=1)
def load_model(folder: str | None = None) -> TextModel:
    """The model in `folder`, in Model2Vec's layout, or else Covey's own."""
    return _built_in() if folder is None else _from_folder(Path(folder).expanduser())


def byte_pair_tokens(ids: Mapping[str, int], word: str) -> list[int]:
    """Byte-pair encoding as in SentencePiece: of all adjacent pieces, those of the earliest token merge."""
    pieces, no_token = [_WORD_START, *word[:_LONGEST_WORD]], len(ids)
    merged = [ids.get(left + right, no_token) for left, right in pairwise(pieces)]
    while (earliest := min(merged, default=no_token)) != no_token:
        at = merged.index(earliest)
        pieces[at] += pieces.pop(at + 1)
        del merged[at]
        for pair in range(max(at - 1, 0), min(at + 1, len(merged))):
            merged[pair] = ids.get(pieces[pair] + pieces[pair + 1], no_token)
    tokens = []
    for piece in pieces:
        tokens += [ids[piece]] if piece in ids else [ids[f"<0x{byte:02X}>"] for byte in piece.encode()]
    return tokens


def _built_in() -> TextModel:
    try:
        # In a tab, this import is what has the page fetch the model.
        folder = Path(import_module("covey_text_model").__path__[0])
    except ImportError as error:
        raise CoveyError("The text model is missing. In the checkout, run: python serve.py") from error
    ids = {token: place for place, token in enumerate(json.loads((folder / "tokens.json").read_bytes()))}
    vectors = np.frombuffer((folder / "vectors.bin").read_bytes(), np.int8).reshape(len(ids), -1)
    return TextModel(vectors, partial(byte_pair_tokens, ids))


def _from_folder(folder: Path) -> TextModel:
    if not all((folder / name).is_file() for name in ("model.safetensors", "tokenizer.json")):
        raise CoveyError(
            f"There is no text model in {folder}. With the command or the library, name a folder in "
            "Model2Vec's layout, which holds model.safetensors and tokenizer.json."
        )
    try:
        from safetensors.numpy import load_file
        from tokenizers import Tokenizer
    except ImportError as error:
        raise CoveyError("Another text model needs more packages: pip install 'covey[text]'") from error
    try:
        tensors = load_file(folder / "model.safetensors")
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        vectors = tensors["embeddings"][tensors.get("mapping", slice(None))].astype(np.float32)
        vectors *= tensors.get("weights", np.ones(tokenizer.get_vocab_size(), np.float32))[:, None]
    except Exception as error:  # Both libraries raise the bare kind.
        raise CoveyError(
            f"The model in {folder} is damaged, or is not a static one ({error}). Save it with Model2Vec."
        ) from error
    tokenizer.no_padding()
    unknown = {tokenizer.token_to_id(name) for name in ("[UNK]", "<unk>")}

    def tokens_of(word: str) -> list[int]:
        return [each for each in tokenizer.encode(word, add_special_tokens=False).ids if each not in unknown]

    vectors *= np.iinfo(np.int16).max / (abs(vectors).max() or 1)
    return TextModel(np.rint(vectors).astype(np.int16), tokens_of)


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
