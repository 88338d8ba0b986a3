"""Flat pictures of many dimensions: principal components, and classical scaling of distances.

These are for display and decide no cluster. A tab has no fast matrix product, so nothing here
costs more than a few dozen passes over the data.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from covey.arrays import Floats
from covey.randomness import Random
from covey.work import Work, in_parts, stretch

STAGE = "Laying out the points"
_MOST_STEPS = 25


@dataclass(frozen=True)
class Plane:
    points: Floats
    """Rows by components."""
    shares: Floats
    """How much of the variance each axis holds."""
    mean: Floats = field(default_factory=lambda: np.empty(0))
    loadings: Floats = field(default_factory=lambda: np.empty((0, 2)))

    def pair(self, across: int, up: int) -> "Plane":
        """Just these two components, counted from 0."""
        both = [across, up]
        loadings = self.loadings[:, both] if len(self.loadings) else self.loadings
        return Plane(self.points[:, both], self.shares[both], self.mean, loadings)

    def place(self, rows: Floats) -> Floats:
        """Other rows, such as centroids, on the same principal components."""
        return (rows - self.mean) @ self.loadings


def principal_components(X: Floats, count: int = 2) -> Work[Plane]:
    """The first `count`. Each is signed so that its largest loading is positive."""
    return (yield from stretch(_principal_components(X, count), 0, 1, STAGE))


def _principal_components(X: Floats, count: int) -> Work[Plane]:
    rows, width = X.shape
    centred, mean, squares = np.empty_like(X), X.mean(axis=0), [0.0]

    def centre(part: slice) -> None:
        centred[part] = X[part] - mean
        squares.append(float(np.square(centred[part]).sum()))

    yield from in_parts(rows, width, centre)
    # The smaller of the two cross-products has the same leading eigenvalues as the larger.
    tall = centred if rows >= width else centred.T
    values, vectors = yield from _leading(partial(_cross_product, tall), tall.shape[1], count)
    if rows < width:
        vectors = yield from _product(tall, vectors)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-300)
    loadings = _signed(vectors) * (values > 0)
    return Plane((yield from _product(centred, loadings)), values / (sum(squares) or 1), mean, loadings)


def classical_scaling(distances: Floats, count: int = 2) -> Work[Plane]:
    """Torgerson's method: the principal components of points that would be this far apart."""
    size = len(distances)
    squared = np.empty_like(distances)
    yield from in_parts(size, size, lambda part: np.square(distances[part], out=squared[part]), STAGE)

    def multiply(block: Floats) -> Work[Floats]:
        product = yield from _product(squared, block - block.mean(axis=0))
        centred: Floats = (product.mean(axis=0) - product) / 2
        return centred

    values, vectors = yield from stretch(_leading(multiply, size, count), 0, 1, STAGE)
    # Distances that no points could have leave negative eigenvalues, which shrink the trace.
    variance = max(squared.sum() / (2 * size), values.sum())
    return Plane(_signed(vectors) * np.sqrt(values), values / (variance or 1))


def _leading(
    multiply: Callable[[Floats], Work[Floats]], size: int, count: int
) -> Work[tuple[Floats, Floats]]:
    """Block Lanczos (Golub and Underwood, 1977). Blocks of `count`, since eigenvalues may be equal."""
    if size <= (_MOST_STEPS + 7) * count:  # The whole matrix is hardly larger than the basis might grow.
        return _largest((yield from multiply(np.eye(size))), count)
    basis, images = np.empty((size, 0)), np.empty((size, 0))
    block = Random(0).normal(count * size).reshape(size, count)
    for _ in range(_MOST_STEPS):
        for _ in range(2):
            block = np.linalg.qr(block - basis @ (basis.T @ block))[0]
        basis = np.hstack([basis, block])
        block = yield from multiply(block)
        images = np.hstack([images, block])
        values, mix = _largest(basis.T @ images, count)
        if np.linalg.norm(images @ mix - basis @ mix * values) <= 1e-9 * values[0]:
            break
    return values, basis @ mix


def _largest(symmetric: Floats, count: int) -> tuple[Floats, Floats]:
    found, directions = np.linalg.eigh(symmetric)
    values, vectors = np.zeros(count), np.zeros((len(found), count))
    values[: len(found)], vectors[:, : len(found)] = found[::-1][:count], directions[:, ::-1][:, :count]
    return np.where(values > 1e-13 * abs(found).max(), values, 0), vectors


def _signed(vectors: Floats) -> Floats:
    # Rounded, so that the first of two equal loadings wins on every platform.
    largest = abs(vectors).round(9).argmax(axis=0)
    return np.where(vectors[largest, np.arange(len(largest))] < 0, -vectors, vectors)


def _product(X: Floats, block: Floats) -> Work[Floats]:
    product = np.empty((len(X), block.shape[1]))
    yield from in_parts(len(X), _cost(X, block), lambda part: np.copyto(product[part], X[part] @ block))
    return product


def _cross_product(X: Floats, block: Floats) -> Work[Floats]:
    """XᵀX times `block`, in whichever order is less work."""
    product = np.zeros((X.shape[1], block.shape[1]))

    def add(part: slice) -> None:
        product[:] += np.linalg.multi_dot([X[part].T, X[part], block])

    yield from in_parts(len(X), _cost(X, product), add)
    return product


def _cost(X: Floats, block: Floats) -> int:
    """Of multiplying one row by `block`, in cells."""
    return int(X.shape[1] * (1 + block.shape[1] // 64))
