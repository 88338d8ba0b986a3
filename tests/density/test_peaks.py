"""Density peaks, told how many clusters to make."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import covey

# Two near blobs, and a far one.
POINTS, BLOBS = make_blobs(450, centers=[[0, 0], [6, 0], [40, 0]], random_state=0)


def peaks(points, k):
    return covey.cluster(points, algorithm="density", density="peaks", k=k, kind="plain", scale="none")


def test_fewer_clusters_than_it_finds_join_across_the_weakest_valley():
    assert adjusted_rand_score(BLOBS, peaks(POINTS, None).labels) > 0.95
    assert adjusted_rand_score(BLOBS == 2, peaks(POINTS, 2).labels) == 1


@pytest.mark.parametrize("k", [5, 200])
def test_more_clusters_than_it_finds_split_its_groups_and_leave_no_noise(k):
    labels = peaks(POINTS, k).labels
    assert np.unique(labels).tolist() == list(range(k))
    assert set(labels[BLOBS == 2]).isdisjoint(labels[BLOBS != 2])
