"""The table of algorithms. The Recipe, the command, the page's menu and the contract test all read it."""

from covey.algorithms.base import Algorithm
from covey.algorithms.density.algorithm import Density
from covey.algorithms.graph.algorithm import Leiden
from covey.algorithms.hierarchy.algorithm import Agglomerative
from covey.algorithms.kmeans.algorithm import KMeans
from covey.algorithms.medoids.algorithm import KMedoids
from covey.algorithms.mixture.algorithm import GaussianMixture
from covey.algorithms.spectral.algorithm import Spectral

_ALL: list[type[Algorithm]] = [
    KMeans,
    Agglomerative,
    Density,
    GaussianMixture,
    Leiden,
    Spectral,
    KMedoids,
]
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}
MAIN_ALGORITHMS = 2
"""So many come first: each has a button in the page, and a command of its own."""
