import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import distance

from opconform.reference import directions as reference

A, B = np.random.default_rng(0).normal(size=(2, 4, 5))


def test_cosine_similarity_matches_scipy():
    expected = [1 - distance.cosine(a, B[0]) for a in A]
    assert_allclose(reference.cosine_similarity(A, B[0]), expected, rtol=1e-12)


@pytest.mark.parametrize(("guard", "expected"), [("each", 0.05), ("product", 0.25)])
def test_eps_guards_each_norm_or_their_product(guard, expected):
    x = np.array([3.0, 4.0])
    assert_allclose(reference.cosine_similarity(x, x * 1e-10, axis=0, guard=guard), expected)


@pytest.mark.parametrize("p", [0.5, 1, 2, 3, np.inf])
def test_normalize_matches_numpy(p):
    assert_allclose(reference.normalize(A, p=p, axis=0), A / np.linalg.norm(A, p, 0), rtol=1e-14)


def test_a_short_vector_is_divided_by_eps():
    assert_allclose(reference.normalize(np.array([[0.3, 0.4], [0, 0]]), eps=2), [[0.15, 0.2], [0, 0]])
