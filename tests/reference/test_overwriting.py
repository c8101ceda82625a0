import numpy as np
import pytest

from opconform.reference import overwriting as reference

X, MASK = np.array([[1, 2, 3], [4, 5, 6]]), np.array([True, False, True])


@pytest.mark.parametrize(
    ("op", "args", "options", "expected"),
    [
        ("index_fill", ([-1, 0], 9), dict(axis=1), [[9, 2, 9], [9, 5, 9]]),
        ("masked_fill", (MASK, 9), {}, [[9, 2, 9], [9, 5, 9]]),
        ("masked_scatter", (MASK, [10, 20, 30, 40, 50]), {}, [[10, 2, 20], [30, 5, 40]]),
        ("select_scatter", ([8, 9],), dict(axis=1, index=-2), [[1, 8, 3], [4, 9, 6]]),
        ("slice_scatter", ([[0, 7], [8, 9]],), dict(axis=-1, step=2), [[0, 2, 7], [8, 5, 9]]),
        ("diagonal_scatter", ([8, 9],), dict(offset=1), [[1, 8, 3], [4, 5, 9]]),
        ("diagonal_scatter", ([9],), dict(offset=1, axis1=1, axis2=0), [[1, 2, 3], [9, 5, 6]]),
    ],
)
def test_worked_examples(op, args, options, expected):
    x = X.copy()
    np.testing.assert_equal(getattr(reference, op)(x, *map(np.array, args), **options), expected)
    np.testing.assert_equal(x, X)
