import numpy as np
import pytest
from oracles import gradient

from opconform.reference import bilinear, embedding

INDICES, TABLE = np.array([2, 0, 2, 1]), np.array([[1.0], [2], [3]])


def test_embedding_looks_up_rows():
    assert embedding(INDICES, TABLE, padding_idx=-1).ravel().tolist() == [3, 1, 3, 2]
    assert embedding(INDICES, TABLE, padding_idx=-1, padding="zeros").ravel().tolist() == [0, 1, 0, 2]


def test_embedding_gradient_skips_padding_and_divides_by_frequency():
    grad = np.array([[1.0], [2], [4], [8]])
    found = gradient(embedding)(grad, INDICES, TABLE, padding_idx=0, scale_grad_by_freq=True)
    assert found.ravel().tolist() == [0, 8, 2.5]


def test_bilinear_matches_a_loop():
    x1, x2, weight, bias = map(np.random.default_rng(0).random, [(2, 3), (2, 4), (5, 3, 4), 5])
    for (n, o), value in np.ndenumerate(bilinear(x1, x2, weight, bias)):
        assert value == pytest.approx(x1[n] @ weight[o] @ x2[n] + bias[o])
