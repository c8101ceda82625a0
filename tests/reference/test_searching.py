import bisect
import itertools

import numpy as np
import pytest

from opconform.reference import searching as reference

rng = np.random.default_rng(0)


@pytest.mark.parametrize(("side", "find"), [("left", bisect.bisect_left), ("right", bisect.bisect_right)])
def test_searchsorted_matches_bisect(side, find):
    rows, values = rng.integers(6, size=(3, 8)), rng.integers(-1, 7, size=(3, 5))
    expected = [[find(sorted(row), v) for v in wanted] for row, wanted in zip(rows, values, strict=True)]
    np.testing.assert_equal(reference.searchsorted(np.sort(rows), values, side=side), expected)
    np.testing.assert_equal(reference.searchsorted(rows, values, side=side, sorter=rows.argsort()), expected)
    np.testing.assert_equal(reference.searchsorted(np.sort(rows[0]), values[0], side=side), expected[0])


@pytest.mark.parametrize("axis", [None, 0, -1])
def test_unique_matches_numpy(axis):
    x = rng.integers(2, size=(7, 1, 3))
    values, inverse, counts = reference.unique(x, axis=axis, return_inverse=True, return_counts=True)
    np.testing.assert_equal((values, counts), np.unique(x, return_counts=True, axis=axis))
    np.testing.assert_equal(values.take(inverse, axis), x)


def test_each_nan_is_distinct():
    np.testing.assert_equal(reference.unique(np.array([np.nan, 0, np.nan, -0.0])) + 0, [0, np.nan, np.nan])


def test_unique_consecutive_matches_groupby():
    x = rng.integers(3, size=30)
    values, inverse, counts = reference.unique_consecutive(x, return_inverse=True, return_counts=True)
    assert list(zip(values, counts, strict=True)) == [(v, len(list(run))) for v, run in itertools.groupby(x)]
    np.testing.assert_equal(values[inverse], x)


def test_isin_finds_either_zero_and_no_nan():
    x1, x2 = np.array([[0, np.nan], [2, 3]]), np.array([3, np.nan, -0.0])
    np.testing.assert_equal(reference.isin(x1, x2), [[True, False], [False, True]])
    np.testing.assert_equal(reference.isin(x1, x2, invert=True), [[False, True], [True, False]])
