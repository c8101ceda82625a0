import itertools

import numpy as np
import pytest

from opconform.reference import reordering as reference

X = np.array([[1, 2, 3], [4, 5, 6]])


@pytest.mark.parametrize(
    ("op", "options", "expected"),
    [
        ("roll", dict(shift=1), [[6, 1, 2], [3, 4, 5]]),
        ("roll", dict(shift=(1, -4), axis=(0, 1)), [[5, 6, 4], [2, 3, 1]]),
        ("roll", dict(shift=(1, 1), axis=(1, 1)), [[2, 3, 1], [5, 6, 4]]),
        ("rot90", {}, [[3, 6], [2, 5], [1, 4]]),
        ("rot90", dict(axes=(1, 0)), [[4, 1], [5, 2], [6, 3]]),
        ("repeat", dict(repeats=np.array([2, 0, 1]), axis=-1), [[1, 1, 3], [4, 4, 6]]),
        ("swapaxes", dict(axis1=0, axis2=-1), [[1, 4], [2, 5], [3, 6]]),
        ("unflatten", dict(axis=0, sizes=(-1, 1)), [[[1, 2, 3]], [[4, 5, 6]]]),
        ("unstack", dict(axis=1), [[1, 4], [2, 5], [3, 6]]),
        ("tensor_split", dict(indices_or_sections=2, axis=1), [[[1, 2], [4, 5]], [[3], [6]]]),
        ("tensor_split", dict(indices_or_sections=(2, 1)), [X.tolist(), [], [[4, 5, 6]]]),
    ],
)
def test_worked_examples(op, options, expected):
    assert [part.tolist() for part in getattr(reference, op)(X, **options)] == expected


def test_moveaxis_keeps_the_order_of_the_other_axes():
    x = np.arange(120).reshape(2, 3, 4, 5)
    np.testing.assert_equal(reference.moveaxis(x, (0, -1), (2, 0)), np.einsum("abcd->dbac", x))


def test_cartesian_prod_matches_itertools():
    vectors = [X[0], X[:, 0], X[1]]
    np.testing.assert_equal(reference.cartesian_prod(vectors), list(itertools.product(*vectors)))
