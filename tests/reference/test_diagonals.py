import numpy as np
import pytest
from scipy import linalg

from opconform.reference import diagonals as reference

X = np.arange(1, 25).reshape(2, 3, 4)


def test_diag_takes_from_a_matrix_and_builds_from_a_vector():
    np.testing.assert_equal(reference.diag(X[0], k=2), [3, 8])
    np.testing.assert_equal(reference.diag(np.array([5, 6]), k=-1), [[0, 0, 0], [5, 0, 0], [0, 6, 0]])


def test_diagonal_matches_a_loop():
    expected = [[X[i, j, i + 1] for i in range(2)] for j in range(3)]
    np.testing.assert_equal(reference.diagonal(X, offset=-1, axis1=2, axis2=0), expected)


@pytest.mark.parametrize("offset", [0, 2, -1])
def test_diag_embed_fills_one_diagonal_and_nothing_else(offset):
    matrices = reference.diag_embed(X, offset=offset, axis1=2, axis2=0)
    np.testing.assert_equal(matrices.diagonal(offset, 2, 0), X)
    assert np.count_nonzero(matrices) == X.size


def test_block_diag_matches_scipy():
    arrays = [X[0], X[1, 0], np.array(7), X[0, :, :0]]
    np.testing.assert_equal(reference.block_diag(arrays), linalg.block_diag(*arrays))


@pytest.mark.parametrize("k", [0, 1, -2, 9])
def test_triangles_match_numpy(k):
    np.testing.assert_equal(reference.tril_indices(3, 5, k=k), np.tril_indices(3, k, 5))
    np.testing.assert_equal(reference.triu_indices(3, 5, k=k), np.triu_indices(3, k, 5))
