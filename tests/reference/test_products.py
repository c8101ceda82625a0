"""Products against their sums written out, and worked examples."""

import itertools

import numpy as np
import pytest

from opconform import reference


def whole_numbers(*shape):
    return np.random.default_rng(shape).integers(-9, 10, shape)


def written_out(terms, result, *operands):
    """One addition for each combination of labels."""
    pairs = list(zip(terms, operands, strict=True))
    lengths = {label: n for term, x in pairs for label, n in zip(term, x.shape, strict=True)}
    total = np.zeros([lengths[label] for label in result], int)
    for positions in itertools.product(*map(range, lengths.values())):
        at = dict(zip(lengths, positions, strict=True))
        total[tuple(map(at.get, result))] += np.prod([x[tuple(map(at.get, term))] for term, x in pairs])
    return total


LENGTHS = dict(b=2, i=3, j=4, k=2, l=3)


@pytest.mark.parametrize(
    ("call", "terms", "result"),
    [
        (lambda *x: reference.einsum("...ij,jk->k...i", list(x)), "bij jk", "kbi"),
        (lambda *x: reference.einsum("kj,iij", list(x)), "kj iij", "k"),
        (lambda *x: reference.multi_dot(list(x)), "i ij jk kl", "l"),
        (lambda *x: reference.tensordot(*x, axes=((0, -1), (2, 0))), "ibj jki", "bk"),
        (lambda *x: reference.vecdot(*x, axis=-2), "bij ij", "bj"),
        (reference.tensordot, "bij ijk", "bk"),
        (reference.inner, "bij kj", "bik"),
        (reference.outer, "i j", "ij"),
        (reference.trace, "bii", "b"),
        (reference.mv, "ij j", "i"),
        (reference.bmm, "bij bjk", "bik"),
    ],
)
def test_contractions(call, terms, result):
    operands = [whole_numbers(*map(LENGTHS.get, term)) for term in terms.split()]
    np.testing.assert_array_equal(call(*operands), written_out(terms.split(), result, *operands), strict=True)


def test_baddbmm_does_not_read_x_without_beta():
    left, right = np.array([[[1.0, 2.0]]]), np.array([[[3.0], [4.0]]])
    assert reference.baddbmm(np.array([5.0]), left, right, beta=2, alpha=-1).tolist() == [[[-1]]]
    assert reference.baddbmm(np.array([np.nan]), left, right, beta=0).tolist() == [[[11]]]


def test_cross_is_right_handed():
    assert reference.cross(np.array([1, 2, 3]), np.array([4, 5, 6])).tolist() == [-3, 6, -3]
    x1, x2 = whole_numbers(3, 4), whole_numbers(3, 1)
    np.testing.assert_array_equal(reference.cross(x1, x2, axis=0), np.cross(x1, x2, axis=0))


def test_kron_scales_blocks():
    blocks = reference.kron(np.array([1, 10]), np.array([[1, 2], [3, 4]]))
    assert blocks.tolist() == [[1, 2, 10, 20], [3, 4, 30, 40]]


def test_trace_off_the_diagonal():
    x = np.int8([[1, 100, 3], [4, 5, 100]])
    assert reference.trace(x, offset=1) == 200
    assert reference.trace(x, offset=1, axis1=1, axis2=0) == 4


def test_vander():
    assert reference.vander(np.array([2, 3, 0])).tolist() == [[4, 2, 1], [9, 3, 1], [0, 0, 1]]
    assert reference.vander(np.array([2]), n=4, increasing=True).tolist() == [[1, 2, 4, 8]]
