"""Flat pictures of many dimensions: principal components, and classical scaling of distances.

These are for display and decide no cluster. A tab has no fast matrix product, so nothing here
costs more than a few dozen passes over the data.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from covey.arrays import Floats
from covey.chunks import in_parts, stretch
from covey.randomness import Random
from covey.work import Work

STAGE = "Laying out the points"
_SMALL_SIDE = 64
_MOST_STEPS = 25


@dataclass(frozen=True)
class Plane:
    points: Floats
    """n x 2."""
    shares: Floats
    """How much of the variance each axis holds."""
    mean: Floats | float = 0.0
    loadings: Floats = field(default_factory=lambda: np.empty((0, 2)))

    def place(self, rows: Floats) -> Floats:
        """Other rows, such as centroids, on the same principal components."""
        return (rows - self.mean) @ self.loadings


def principal_components(X: Floats) -> Work[Plane]:
    """Each is signed so that its largest loading is positive."""
    return (yield from stretch(_principal_components(X), 0, 1, STAGE))


def _principal_components(X: Floats) -> Work[Plane]:
    rows, width = X.shape
    centred, mean, squares = np.empty_like(X), X.mean(axis=0), [0.0]

    def centre(part: slice) -> None:
        centred[part] = X[part] - mean
        squares.append(float(np.square(centred[part]).sum()))

    yield from in_parts(rows, width, centre)
    # The smaller of the two cross-products has the same leading eigenvalues as the larger.
    tall = centred if rows >= width else centred.T
    side = tall.shape[1]
    if side <= _SMALL_SIDE:
        values, vectors = _largest_two((yield from _cross_product(tall, None)))
    else:
        values, vectors = yield from _leading(lambda block: _cross_product(tall, block), side)
    if rows < width:
        vectors = yield from _product(tall, vectors)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-300)
    loadings = _signed(vectors) * (values > 0)
    return Plane((yield from _product(centred, loadings)), values / (sum(squares) or 1), mean, loadings)


def classical_scaling(distances: Floats) -> Work[Plane]:
    """Torgerson's method: the principal components of points that would be this far apart."""
    size = len(distances)
    squared = np.empty_like(distances)
    yield from in_parts(size, size, lambda part: np.square(distances[part], out=squared[part]), STAGE)

    def multiply(block: Floats) -> Work[Floats]:
        product = yield from _product(squared, block - block.mean(axis=0))
        centred: Floats = (product.mean(axis=0) - product) / 2
        return centred

    if size <= _SMALL_SIDE:
        values, vectors = _largest_two((yield from stretch(multiply(np.eye(size)), 0, 1, STAGE)))
    else:
        values, vectors = yield from stretch(_leading(multiply, size), 0, 1, STAGE)
    # Distances that no points could have leave negative eigenvalues, which shrink the trace.
    variance = max(squared.sum() / (2 * size), values.sum())
    return Plane(_signed(vectors) * np.sqrt(values), values / (variance or 1))


def _leading(multiply: Callable[[Floats], Work[Floats]], size: int) -> Work[tuple[Floats, Floats]]:
    """Block Lanczos (Golub and Underwood, 1977). Blocks of two, since the top eigenvalue may be double."""
    basis, images = np.empty((size, 0)), np.empty((size, 0))
    block = Random(0).normal(2 * size).reshape(size, 2)
    for _ in range(_MOST_STEPS):
        for _ in range(2):
            block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
        basis = np.hstack([basis, block])
        block = yield from multiply(block)
        images = np.hstack([images, block])
        values, mix = _largest_two(basis.T @ images)
        if np.linalg.norm(images @ mix - basis @ mix * values) <= 1e-9 * values[0]:
            break
    return values, basis @ mix


def _largest_two(symmetric: Floats) -> tuple[Floats, Floats]:
    found, directions = np.linalg.eigh(symmetric)
    values, vectors = np.zeros(2), np.zeros((len(found), 2))
    values[: len(found)], vectors[:, : len(found)] = found[::-1][:2], directions[:, ::-1][:, :2]
    return np.where(values > 1e-13 * abs(found).max(), values, 0), vectors


def _signed(vectors: Floats) -> Floats:
    # Rounded, so that the first of two equal loadings wins on every platform.
    largest = abs(vectors).round(9).argmax(axis=0)
    return np.where(vectors[largest, [0, 1]] < 0, -vectors, vectors)


def _product(X: Floats, block: Floats) -> Work[Floats]:
    product = np.empty((len(X), block.shape[1]))
    yield from in_parts(len(X), X.shape[1], lambda part: np.copyto(product[part], X[part] @ block))
    return product


def _cross_product(X: Floats, block: Floats | None) -> Work[Floats]:
    """XᵀX times `block`, or XᵀX itself."""
    product = np.zeros((X.shape[1], (X if block is None else block).shape[1]))

    def add(part: slice) -> None:
        product[:] += X[part].T @ (X[part] if block is None else X[part] @ block)

    yield from in_parts(len(X), X.shape[1], add)
    return product
