"""Pooling of regions of interest: from a map (N, C, H, W) and K boxes to (K, C, *output_size)."""

from typing import Any

import numpy as np

from opconform.reference import _roi_bins as bins
from opconform.reference._roi_bins import OutputSize, Regions, Taps
from opconform.reference.base import Array, convention, gradient_of

_end = convention(
    "end",
    inclusive="x2 and y2 are the last pixel, so a box is x2 - x1 + 1 wide",
    exclusive="x2 and y2 are one past the last pixel, so a box is x2 - x1 wide",
)
_halves = convention(
    "halves",
    away="a corner halfway between two pixels rounds away from zero",
    even="a corner halfway between two pixels rounds to the even one",
)
_empty_bin = convention("empty_bin", zero="a bin off the map is 0", lowest="a bin off the map is -inf")


def _pooling(x: Array, boxes: Regions, output_size: OutputSize, scale: float, end: str, halves: str) -> Taps:
    rows, columns = (
        bins.pooling_taps(span, end, halves) for span in bins.spans(x, boxes, output_size, scale)
    )
    return bins.crossed(x, boxes, rows, columns)


@_end
@_halves
@_empty_bin
def roi_pool(
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    end: str = "inclusive",
    halves: str = "away",
    empty_bin: str = "zero",
) -> Array:
    """The maximum of each bin of each box, as in Fast R-CNN. A box is (image, x1, y1, x2, y2).

    Corners are scaled and rounded to pixels, and a box is at least one pixel in size. Bin i covers
    floor(i * size / bins) up to ceil((i + 1) * size / bins), as far as that is on the map.
    NaN is the largest value, and the first of equal maxima gets the gradient.
    """
    pixels, filled = bins.strongest(x, _pooling(x, boxes, output_size, spatial_scale, end, halves))
    return np.where(filled, x.ravel()[pixels], 0 if empty_bin == "zero" else -np.inf)[..., 0]


@_end
@_halves
@_empty_bin
def roi_max_pool(
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    end: str = "exclusive",
    halves: str = "even",
    empty_bin: str = "zero",
) -> Array:
    """`roi_pool` on boxes that end before (x2, y2), and whose corners round halves to even."""
    conventions = dict(end=end, halves=halves, empty_bin=empty_bin)
    return roi_pool(x, boxes, output_size=output_size, spatial_scale=spatial_scale, **conventions)


def _max_gradient(default_end: str, default_halves: str) -> Any:
    def formula(
        grad: Array,
        x: Array,
        boxes: Regions,
        *,
        output_size: OutputSize,
        spatial_scale: float = 1.0,
        end: str = default_end,
        halves: str = default_halves,
        empty_bin: str = "zero",
    ) -> Array:
        taps = _pooling(x, boxes, output_size, spatial_scale, end, halves)
        return bins.scattered(grad, x, bins.strongest(x, taps))

    return formula


gradient_of(roi_pool)(_max_gradient("inclusive", "away"))
gradient_of(roi_max_pool)(_max_gradient("exclusive", "even"))


@_end
@_halves
def roi_average_pool(
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    end: str = "exclusive",
    halves: str = "even",
) -> Array:
    """The mean of each of the bins of `roi_max_pool`, over its pixels on the map, or 0 if it has none."""
    return bins.gathered(x, bins.averaging(x, _pooling(x, boxes, output_size, spatial_scale, end, halves)))


@gradient_of(roi_average_pool)
def _(
    grad: Array,
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    end: str = "exclusive",
    halves: str = "even",
) -> Array:
    return bins.scattered(
        grad, x, bins.averaging(x, _pooling(x, boxes, output_size, spatial_scale, end, halves))
    )


def _sampling(x: Array, boxes: Regions, output_size: OutputSize, scale: float, *how: Any) -> Taps:
    rows, columns = (bins.bilinear_taps(span, *how) for span in bins.spans(x, boxes, output_size, scale))
    return bins.crossed(x, boxes, rows, columns)


@convention(
    "minimum_size",
    unaligned="a box is stretched to one pixel unless `aligned` is set",
    never="a box keeps its size, however small",
    always="a box is stretched to one pixel",
)
@convention(
    "border",
    clamp="a sample within one pixel of the map takes the nearest edge's value, and any other is 0",
    zeros="the map is surrounded by zeros",
)
def roi_align(
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
    minimum_size: str = "unaligned",
    border: str = "clamp",
) -> Array:
    """The mean of a grid of bilinear samples in each bin of each box, as in Mask R-CNN.

    A box is (image, x1, y1, x2, y2), scaled but not rounded; `aligned` then moves it by -0.5.
    A bin has `sampling_ratio` samples each way, or if that is not positive, its size rounded up.
    """
    how = sampling_ratio, aligned, minimum_size, border
    return bins.gathered(x, _sampling(x, boxes, output_size, spatial_scale, *how))


@gradient_of(roi_align)
def _(
    grad: Array,
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
    minimum_size: str = "unaligned",
    border: str = "clamp",
) -> Array:
    how = sampling_ratio, aligned, minimum_size, border
    return bins.scattered(grad, x, _sampling(x, boxes, output_size, spatial_scale, *how))


def _candidates(
    x: Array, boxes: Regions, output_size: OutputSize, spatial_scale: float, sampling_ratio: int
) -> Taps:
    """(K, C, rows, columns, samples, 4): the pixels of each sample of each bin."""
    down, across = spans = bins.spans(x, boxes, output_size, spatial_scale)

    def by_bin(array: Array) -> Array:
        *leading, height, width, _ = array.shape
        high, wide = height // down.bins, width // across.bins
        split = array.reshape(*leading, down.bins, high, across.bins, wide, 4)
        return split.swapaxes(3, 4).reshape(*leading, down.bins, across.bins, high * wide, 4)

    return Taps(
        *map(by_bin, bins.crossed(x, boxes, *(bins.single_samples(span, sampling_ratio) for span in spans)))
    )


def _sample_values(x: Array, candidates: Taps) -> Array:
    return np.where(candidates.weights.any(-1), bins.gathered(x, candidates), -np.inf)


@_empty_bin
def roi_max_align(
    x: Array,
    boxes: Regions,
    *,
    output_size: OutputSize,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    empty_bin: str = "zero",
) -> Array:
    """The largest of the samples that unaligned `roi_align` averages, among those within a pixel of the map.

    NaN is the largest value, and the first of equal maxima gets the gradient.
    """
    candidates = _candidates(x, boxes, output_size, spatial_scale, sampling_ratio)
    filled = candidates.weights.any((-2, -1)) | (empty_bin != "zero")
    return np.where(filled, _sample_values(x, candidates).max(-1), 0)


@gradient_of(roi_max_align)
def _(grad: Array, x: Array, boxes: Regions, *, empty_bin: str = "zero", **layout: Any) -> Array:
    candidates = _candidates(x, boxes, **layout)
    best = _sample_values(x, candidates).argmax(-1)[..., None, None]
    return bins.scattered(
        grad, x, Taps(*(np.take_along_axis(part, best, -2)[..., 0, :] for part in candidates))
    )
