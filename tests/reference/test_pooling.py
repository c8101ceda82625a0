import itertools
import math

import numpy as np
import pytest

from opconform.cases import pooling as cases
from opconform.reference import avg_pool1d, avg_pool2d, avg_pool3d, max_pool1d, max_pool2d, max_pool3d


def window_positions(length, kernel, stride, padding, ceil_mode, dilation=1):
    """By the formula in PyTorch's documentation."""
    rounding = math.ceil if ceil_mode else math.floor
    count = rounding((length + 2 * padding - dilation * (kernel - 1) - 1) / stride + 1)
    starts = [i * stride - padding for i in range(count)]
    return [[start + dilation * tap for tap in range(kernel)] for start in starts if start < length]


def pixels(plane, rows, columns):
    return [plane[r, c] for r in rows for c in columns if 0 <= r < plane.shape[0] and 0 <= c < plane.shape[1]]


@pytest.mark.parametrize(
    ("kernel", "stride", "padding", "ceil_mode"),
    list(itertools.product([2, 3], [1, 2, 4], [0, 1], [False, True])),
)
def test_pooling_matches_a_loop(kernel, stride, padding, ceil_mode):
    x = np.random.default_rng(0).normal(size=(1, 1, 5, 8))
    layout = dict(kernel_size=kernel, stride=stride, padding=padding, ceil_mode=ceil_mode)

    def by_loop(reduce, dilation=1):
        rows, columns = (window_positions(n, kernel, stride, padding, ceil_mode, dilation) for n in (5, 8))
        return [[reduce(pixels(x[0, 0], r, c), r, c) for c in columns] for r in rows]

    def padded_mean(values, rows, columns):
        return sum(values) / sum(r < 5 + padding and c < 8 + padding for r in rows for c in columns)

    for result, expected in [
        (avg_pool2d(x, **layout), by_loop(padded_mean)),
        (avg_pool2d(x, count_include_pad=False, **layout), by_loop(lambda values, *_: np.mean(values))),
        (avg_pool2d(x, divisor_override=5, **layout), by_loop(lambda values, *_: sum(values) / 5)),
        (max_pool2d(x, **layout), by_loop(lambda values, *_: max(values))),
        (max_pool2d(x, dilation=2, **layout), by_loop(lambda values, *_: max(values), dilation=2)),
    ]:
        np.testing.assert_allclose(result[0, 0], expected, atol=1e-14, strict=True)


def test_max_pool2d_keeps_nan_and_the_lowest_values():
    x = np.array([[[[np.nan, 1, -np.inf, -np.inf]]]])
    np.testing.assert_array_equal(max_pool2d(x, kernel_size=(1, 2)).ravel(), [np.nan, -np.inf])
    assert max_pool2d(np.full((1, 1, 1, 1), -128, np.int8), kernel_size=2, padding=1).item() == -128


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ([2, 0, 0], True),
        ([0, 2, 0], True),
        ([1, 1, 0], True),
        ([2, 2, 0], False),
        ([3, -1, 0], False),
        ([1, 0, 1], False),
    ],
)
def test_any_subgradient_is_accepted_at_a_tie(answer, right):
    x, grad = np.array([[[[5.0, 5, 1]]]]), np.full((1, 1, 1, 1), 2.0)
    layout = dict(kernel_size=(1, 3), stride=None, padding=0, dilation=1, ceil_mode=False)
    actual = np.reshape(answer, x.shape).astype(float)
    assert cases.max_pool2d.accepts_gradient((actual,), grad, 1e-7, x=x, **layout).all() == right


@pytest.mark.parametrize(
    ("average", "maximum", "rank"), [(avg_pool1d, max_pool1d, 1), (avg_pool3d, max_pool3d, 3)]
)
def test_other_ranks_match_a_loop(average, maximum, rank):
    x = np.random.default_rng(0).normal(size=(6, 4, 5)[:rank])
    layout = dict(kernel_size=3, stride=2, padding=1, ceil_mode=True)
    axes = [[[i for i in taps if 0 <= i < n] for taps in window_positions(n, 3, 2, 1, True)] for n in x.shape]
    blocks = [x[np.ix_(*window)] for window in itertools.product(*axes)]
    means = average(x[None, None], count_include_pad=False, **layout)
    np.testing.assert_allclose(means.ravel(), [block.mean() for block in blocks], atol=1e-14)
    assert maximum(x[None, None], **layout).ravel().tolist() == [block.max() for block in blocks]
