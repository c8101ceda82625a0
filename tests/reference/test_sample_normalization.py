import numpy as np
import pytest
from scipy.stats import zscore

from opconform.reference import group_norm, instance_norm, layer_norm, local_response_norm, rms_norm

rng = np.random.default_rng(0)
X = rng.normal(3, 2, (2, 6, 3, 4))


def test_layer_norm_matches_scipy():
    weight, bias = rng.normal(size=(2, 3, 4))
    result = layer_norm(X, weight, bias, normalized_shape=(3, 4), eps=1e-30)
    np.testing.assert_allclose(result, zscore(X, (2, 3)) * weight + bias, atol=1e-13)


def test_group_and_instance_norm_match_scipy():
    weight, bias = rng.normal(size=(2, 6, 1, 1))
    for result, groups in [
        (group_norm(X, weight.ravel(), bias.ravel(), num_groups=2, eps=1e-30), 2),
        (instance_norm(X, weight.ravel(), bias.ravel(), eps=1e-30), 6),
    ]:
        expected = zscore(X.reshape(2, groups, -1), 2).reshape(X.shape) * weight + bias
        np.testing.assert_allclose(result, expected, atol=1e-13)


def test_eps_goes_under_the_root():
    assert layer_norm(np.array([1.0, 7]), normalized_shape=2, eps=16).tolist() == [-0.6, 0.6]
    assert rms_norm(np.array([1.0, 7]), np.array([2.0, 1]), normalized_shape=2, eps=39).tolist() == [
        0.25,
        0.875,
    ]


@pytest.mark.parametrize("size", [1, 2, 5])
@pytest.mark.parametrize("squares", ["mean", "sum"])
def test_local_response_norm_matches_a_loop(size, squares):
    result = local_response_norm(X, size=size, alpha=0.5, beta=0.75, k=2, squares=squares)
    for c in range(6):
        total = (X[:, max(0, c - size // 2) : c + (size + 1) // 2] ** 2).sum(1)
        expected = X[:, c] / (2 + 0.5 * total / (size if squares == "mean" else 1)) ** 0.75
        np.testing.assert_allclose(result[:, c], expected)
