import numpy as np
import pytest
from scipy import special, stats

from opconform.reference import collectives

XS = [np.array([1.0, 8.0]), np.array([3.0, 2.0])]


def test_broadcast():
    assert np.array(collectives.broadcast(XS, root=1)).tolist() == [[3, 2], [3, 2]]


@pytest.mark.parametrize(("reduction", "due"), [("sum", [4, 10]), ("mean", [2, 5]), ("max", [3, 8])])
def test_reductions(reduction, due):
    assert collectives.reduce(XS, reduction=reduction).tolist() == due
    assert np.array(collectives.all_reduce(XS, reduction=reduction)).tolist() == [due, due]
    assert np.array(collectives.reduce_scatter(XS, reduction=reduction)).tolist() == [due[:1], due[1:]]


def test_sync_batch_norm_uses_both_batches():
    whole = np.random.default_rng(0).normal(size=(6, 2, 3))
    actual = np.concatenate(collectives.sync_batch_norm([whole[:3], whole[3:]], eps=1e-30))
    np.testing.assert_allclose(actual, stats.zscore(whole, (0, 2)))


def test_sharded_cross_entropy_spans_the_shards():
    whole = np.random.default_rng(0).normal(size=(2, 6))
    actual = collectives.sharded_cross_entropy([whole[:, :3], whole[:, 3:]], np.array([1, 4]))
    np.testing.assert_allclose(actual, special.logsumexp(whole, 1) - whole[[0, 1], [1, 4]])


def test_two_stage_model():
    x, first, second = np.array([[1.0, 2.0]]), np.array([[3.0, 1.0], [1.0, -2.0]]), np.array([[2.0], [7.0]])
    assert collectives.two_stage_model(x, first, second).tolist() == [[10]]
