import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

from opconform.reference import lp_pool1d, lp_pool2d, lp_pool3d


@pytest.mark.parametrize("p", [1, 1.5, 2, np.inf])
@pytest.mark.parametrize(("pool", "rank"), [(lp_pool1d, 1), (lp_pool2d, 2), (lp_pool3d, 3)])
def test_matches_the_norm_of_each_window(pool, rank, p):
    x = np.random.default_rng(0).random((5, 4, 3)[:rank])
    expected = np.linalg.norm(sliding_window_view(x, (2,) * rank).reshape(-1, 2**rank), p, 1)
    np.testing.assert_allclose(pool(x[None, None], norm_type=p, kernel_size=2, stride=1).ravel(), expected)


def test_keeps_signs_and_extreme_sizes():
    x = np.array([[[-3, 2, 3e200, 4e200, 7]]])
    np.testing.assert_allclose(lp_pool1d(x, norm_type=1, kernel_size=2).ravel(), [-1, 7e200])
    np.testing.assert_allclose(
        lp_pool1d(x, norm_type=2, kernel_size=2, ceil_mode=True).ravel(), [13**0.5, 5e200, 7]
    )
