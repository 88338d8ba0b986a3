"""The table of algorithms. The Recipe, the command, the page's menu and the contract test all read it."""

from covey.algorithms.base import Algorithm
from covey.algorithms.density.algorithm import DensityAlgorithm
from covey.algorithms.graph.algorithm import GraphAlgorithm
from covey.algorithms.hierarchy.algorithm import TreeAlgorithm
from covey.algorithms.kmeans.algorithm import KMeansAlgorithm
from covey.algorithms.medoids import MedoidsAlgorithm
from covey.algorithms.mixture.algorithm import MixtureAlgorithm
from covey.algorithms.spectral import SpectralAlgorithm

_ALL: list[type[Algorithm]] = [
    KMeansAlgorithm,
    TreeAlgorithm,
    DensityAlgorithm,
    MixtureAlgorithm,
    GraphAlgorithm,
    SpectralAlgorithm,
    MedoidsAlgorithm,
]
ALGORITHMS = {algorithm.name: algorithm for algorithm in _ALL}
MAIN_ALGORITHMS = 2
"""So many come first: each has a button in the page, and a command of its own."""
