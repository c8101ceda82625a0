import math
import statistics
from collections import defaultdict

import numpy as np
import pytest
from oracles import gradient

from opconform.reference import scattering as reference

rng = np.random.default_rng(0)
X, INDEX, SRC = rng.normal(size=(3, 4)), rng.integers(4, size=(2, 5)), rng.normal(size=(3, 6))
REDUCTIONS = dict(sum=sum, prod=math.prod, mean=statistics.fmean, amax=max, amin=min)


def scattered_by_loop(reduce, include_self):
    meeting, result = defaultdict(list), X.copy()
    for i, j in np.ndindex(INDEX.shape):
        meeting[i, INDEX[i, j]].append(SRC[i, j])
    for place, values in meeting.items():
        result[place] = REDUCTIONS[reduce](values + [X[place]] * include_self)
    return result


@pytest.mark.parametrize("reduce", REDUCTIONS)
@pytest.mark.parametrize("include_self", [True, False])
def test_scatter_reduce_matches_a_loop(reduce, include_self):
    np.testing.assert_allclose(
        reference.scatter_reduce(X, INDEX, SRC, axis=1, reduce=reduce, include_self=include_self),
        scattered_by_loop(reduce, include_self),
    )


def test_scatter_add_matches_a_loop():
    np.testing.assert_allclose(reference.scatter_add(X, INDEX, SRC, axis=-1), scattered_by_loop("sum", True))


def test_a_mean_of_integers_rounds_down():
    args = np.array([-1]), np.array([0]), np.array([-2])
    assert reference.scatter_reduce(*args, reduce="mean") == -2


def test_a_product_has_a_gradient_at_a_zero():
    found = gradient(reference.scatter_reduce)(
        np.ones(2), np.array([0.0, 2]), np.array([0, 1]), np.array([4.0, 5]), axis=0, reduce="prod"
    )
    np.testing.assert_equal(found, ([4, 5], [0, 2]))


def test_index_add_adds_every_repeat():
    source = np.array([[1.0, 2, 3]])
    found = reference.index_add(np.ones((1, 3)), np.array([2, 0, 2]), source, axis=1, alpha=10)
    np.testing.assert_equal(found, [[21, 1, 41]])


def test_index_put_writes_or_accumulates():
    x, key = np.ones((2, 2)), (np.array([0, -1, 0]), np.array([1, 0, 1]))
    np.testing.assert_equal(reference.index_put(x, key, np.array(5.0)), [[1, 5], [5, 1]])
    np.testing.assert_equal(reference.index_put(x, key, np.array(5.0), accumulate=True), [[1, 11], [6, 1]])
