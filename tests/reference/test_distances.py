import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import distance

from opconform.reference import distances as reference

A, B = np.random.default_rng(0).normal(size=(2, 4, 5))


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, np.inf])
def test_distances_match_scipy(p):
    assert_allclose(reference.cdist(A, B[:3], p=p), distance.cdist(A, B[:3], "minkowski", p=p))
    assert_allclose(reference.pdist(A, p=p), distance.pdist(A, "minkowski", p=p))
    assert_allclose(reference.dist(A, B, p=p), distance.minkowski(A.ravel(), B.ravel(), p))
    shifted = [distance.minkowski(a + 0.25, B[0], p) for a in A]
    assert_allclose(reference.pairwise_distance(A, B[0], p=p, eps=0.25), shifted)


def test_order_zero_counts_the_differences():
    assert reference.dist(np.array([1.0, 2, 3]), np.array([1.0, 5, 0]), p=0) == 2
