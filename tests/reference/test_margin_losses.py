import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from opconform.reference import margin_losses as reference

X = np.array([[0.5, -0.5, 0.1, 2], [-0.6, 0.7, 0.8, -900]])
SIGNS = np.array([[1.0, -1, -1, 1], [-1, 1, 1, 1]])


def test_hinge_loss_on_a_worked_example():
    assert_allclose(reference.hinge_loss(X, SIGNS, reduction="none"), [2.1, 901.9])
    assert_allclose(reference.hinge_loss(X[:1], SIGNS[:1], p=2), 0.25 + 0.25 + 1.21)


def test_soft_margin_losses_match_scipy():
    expected, weight = -special.log_expit(SIGNS * X), np.array([1, 2, 0.5, 3])
    assert_allclose(reference.soft_margin_loss(X, SIGNS, reduction="none"), expected)
    actual = reference.multilabel_soft_margin_loss(X, (SIGNS + 1) / 2, weight=weight, reduction="none")
    assert_allclose(actual, (weight * expected).mean(1))


@pytest.mark.parametrize("p", [1, 2])
def test_multi_margin_loss_matches_a_loop(p):
    labels, weight = np.array([0, 2]), np.array([2, 1, 0.5, 3])
    expected = [
        weight[label] * sum(max(0, 0.7 - row[label] + row[i]) ** p for i in range(4) if i != label) / 4
        for row, label in zip(X, labels, strict=True)
    ]
    actual = reference.multi_margin_loss(X, labels, p=p, margin=0.7, weight=weight, reduction="none")
    assert_allclose(actual, expected)


def test_multilabel_margin_loss_ignores_what_follows_the_end():
    labels = np.array([[3, 0, -1, 1], [-1, 0, 1, 2]])
    assert_allclose(reference.multilabel_margin_loss(X, labels, reduction="none"), [0.6 / 4, 0])
