import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special
from scipy.spatial import distance

from opconform.reference import embedding_losses as reference

A, B, C = np.random.default_rng(0).normal(size=(3, 8, 3))


def test_hinge_embedding_loss_on_a_worked_example():
    x, target = np.array([0.5, 0.5, 3]), np.array([1.0, -1, -1])
    assert_allclose(reference.hinge_embedding_loss(x, target, margin=2, reduction="none"), [0.5, 1.5, 0])


def test_cosine_embedding_loss_matches_scipy():
    gaps, target = [distance.cosine(a, b) for a, b in zip(A, B, strict=True)], np.resize([1.0, -1], 8)
    expected = [gap if sign == 1 else max(0, 1 - gap + 0.2) for gap, sign in zip(gaps, target, strict=True)]
    assert_allclose(reference.cosine_embedding_loss(A, B, target, margin=-0.2), np.mean(expected))


@pytest.mark.parametrize("swap", [False, True])
def test_triplet_margin_loss_matches_a_loop(swap):
    def gap(u, v):
        return distance.minkowski(u + 0.1, v, 3)

    expected = [
        max(0, gap(a, b) - (min(gap(a, c), gap(b, c)) if swap else gap(a, c)) + 0.5)
        for a, b, c in zip(A, B, C, strict=True)
    ]
    actual = reference.triplet_margin_loss(A, B, C, margin=0.5, p=3, eps=0.1, swap=swap, reduction="none")
    assert_allclose(actual, expected)


def test_npair_loss_matches_a_loop():
    labels = np.array([0, 1, 0, 2, 2, 2, 5, 1])
    losses = [
        special.logsumexp(B @ a) - np.mean(B[labels == label] @ a) + 0.1 * (a @ a + b @ b)
        for a, b, label in zip(A, B, labels, strict=True)
    ]
    assert_allclose(reference.npair_loss(A, B, labels, l2_reg=0.4), np.mean(losses))
