import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import gradient
from scipy import ndimage

from opconform import reference

RAMP = (10.0 * np.arange(6)[:, None] + np.arange(8))[None, None]


def pooled(function, *corners, x=RAMP, output_size=1, **options):
    boxes = np.array([[0, *box] for box in corners], float)
    return function(x, boxes, output_size=output_size, **options).ravel()


@pytest.mark.parametrize(
    ("function", "conventions", "expected"),
    [
        (reference.roi_pool, {}, [12, 13, 24, 0, 34]),
        (reference.roi_pool, dict(halves="even"), [12, 2, 24, 0, 34]),
        (reference.roi_max_pool, {}, [1, 1, 13, 0, 34]),
        (reference.roi_max_pool, dict(empty_bin="lowest"), [1, 1, 13, -np.inf, 34]),
        (reference.roi_average_pool, dict(end="inclusive", halves="away"), [6, 6.5, 12, 0, 34]),
        (reference.roi_average_pool, {}, [0.5, 0.5, 6.5, 0, 34]),
        (reference.roi_average_pool, dict(halves="away"), [0.5, 1, 6.5, 0, 34]),
    ],
)
def test_pooling_conventions(function, conventions, expected):
    boxes = (0, 0, 2, 1), (0, 0, 2.5, 0.5), (0, 0, 3.5, 1.5), (20, 20, 22, 22), (4, 3, 1, 1)
    assert_array_equal(pooled(function, *boxes, **conventions), expected)


@pytest.mark.parametrize(
    ("function", "reduce"), [(reference.roi_max_pool, np.max), (reference.roi_average_pool, np.mean)]
)
def test_pooling_against_a_loop_over_fractions(function, reduce):
    def pixels(start, stop, i, bins):
        step = Fraction(max(round(stop / 2) - round(start / 2), 1), bins)
        return slice(
            *(max(round(start / 2) + n, 0) for n in (math.floor(i * step), math.ceil((i + 1) * step)))
        )

    rng = np.random.default_rng(0)
    x = rng.normal(size=(2, 2, 9, 64))
    boxes = np.array(
        [[size % 2, size % 9 - 4, size % 5, 2 * size, rng.integers(24)] for size in range(68)], float
    )
    result = function(x, boxes, output_size=(3, 7), spatial_scale=0.5)
    for (k, (image, x1, y1, x2, y2)), i, j in itertools.product(
        enumerate(boxes.tolist()), range(3), range(7)
    ):
        window = x[int(image), :, pixels(y1, y2, i, 3), pixels(x1, x2, j, 7)]
        assert_allclose(result[k, :, i, j], reduce(window, axis=(1, 2)) if window.size else 0, atol=1e-14)


def test_the_first_of_equal_maxima_gets_the_gradient():
    x, boxes = np.array([[[[0.0, 1], [1, 1]]]]), np.array([[0.0, 0, 0, 1, 1]])
    routed = gradient(reference.roi_pool)(np.ones((1, 1, 1, 1)), x, boxes, output_size=1)
    assert_array_equal(routed.ravel(), [0, 1, 0, 0])


@pytest.mark.parametrize(
    ("box", "options", "expected"),
    [
        ((1, 1, 5, 4), dict(sampling_ratio=-1), 877.167),
        ((1, 1, 5, 4), dict(sampling_ratio=-1, aligned=True), 574.167),
        ((2, 2, 2.2, 2.2), {}, 781.5),
        ((2, 2, 2.2, 2.2), dict(minimum_size="never"), 542.7),
        ((2, 2, 2.2, 2.2), dict(aligned=True), 334),
        ((2, 2, 2.2, 2.2), dict(aligned=True, minimum_size="always"), 509.25),
        ((0, 0, 1, 1), dict(aligned=True), 12.9375),
        ((0, 0, 1, 1), dict(aligned=True, border="zeros"), 11.3594),
        ((6, 4, 9, 7), dict(aligned=True), 2819.44),
        ((6, 4, 9, 7), dict(aligned=True, border="zeros"), 1001.72),
    ],
)
def test_align_conventions(box, options, expected):
    assert_allclose(
        pooled(reference.roi_align, box, x=RAMP**2, **dict(sampling_ratio=2) | options), expected, 1e-5
    )


@pytest.mark.parametrize(("border", "mode"), [("clamp", "nearest"), ("zeros", "grid-constant")])
def test_align_against_scipy(border, mode):
    x = np.random.default_rng(0).normal(size=RAMP.shape)
    x1, y1, x2, y2 = box = -0.3, 0.2, 8.4, 6.3
    ys, xs = (
        low - 0.5 + (np.arange(n) + 0.5) * (high - low) / n for low, high, n in [(y1, y2, 8), (x1, x2, 9)]
    )
    samples = ndimage.map_coordinates(x[0, 0], np.meshgrid(ys, xs, indexing="ij"), order=1, mode=mode)
    result = pooled(reference.roi_align, box, x=x, output_size=(2, 3), aligned=True, border=border)
    assert_allclose(result, samples.reshape(2, 4, 3, 3).mean((1, 3)).ravel())


def test_roi_max_align_takes_the_largest_sample_on_the_map():
    x = -10.0 * np.arange(4)[:, None] - np.arange(4)
    boxes = np.array([[0, 1, 1, 3, 3], [0, 3, 0, 9, 2.0]])
    result = reference.roi_max_align(x[None, None], boxes, output_size=(1, 2), sampling_ratio=2)
    assert result.reshape(2, 2).tolist() == [[-16.25, -17.25], [-8, 0]]
