"""Where rounding a box's coordinates may change a pooled result, and by how much."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np

from opconform.reference import _roi_bins as bins
from opconform.reference import roi as reference
from opconform.reference._roi_bins import OutputSize, Regions, Span
from opconform.reference.base import GRADIENTS, Array

_CLOSE = 8 * float(np.finfo(np.float32).eps)


def _is_short(values: Array) -> Array:
    """A binary fraction with few digits, on which floating-point arithmetic is exact."""
    return values * 1024 % 1 == 0


def _of_bins(rows: Array, columns: Array) -> Array:
    return rows[:, None, :, None] | columns[:, None, None, :]


def corner_near_half(boxes: Regions, spatial_scale: float, **_: Any) -> Array:
    """Boxes with a corner that the rounding of its product with the scale could send either way."""
    corners = boxes[:, 1:] * spatial_scale
    near = (np.abs(corners % 1 - 0.5) <= _CLOSE * np.abs(corners)) & (not _is_short(np.array(spatial_scale)))
    return np.asarray(near.any(1))[:, None, None, None]


def has_inexact_edge(x: Array, boxes: Regions, output_size: OutputSize, spatial_scale: float) -> bool:
    """Whether some box's bins, which end exactly on a pixel boundary, have a size that floats cannot hold."""
    return any(
        not _is_short(bins.whole_pixels(span, end, halves)[1] / span.bins).all()
        for span in bins.spans(x, boxes, output_size, spatial_scale)
        for end in ("inclusive", "exclusive")
        for halves in ("away", "even")
    )


def has_misplaced_edge(x: Array, boxes: Regions, output_size: OutputSize, spatial_scale: float) -> bool:
    """Whether a multiple of some bin's size, in float32 or float64, misses the pixel boundary it is on."""
    for span in bins.spans(x, boxes, output_size, spatial_scale):
        numbers = np.arange(span.bins + 1)
        for end, halves, dtype in product(("inclusive", "exclusive"), ("away", "even"), "fd"):
            size = bins.whole_pixels(span, end, halves)[1]
            edges = numbers.astype(dtype) * (size / span.bins).astype(dtype)
            if ((numbers * size % span.bins == 0) & (edges % 1 != 0)).any():
                return True
    return False


def reaches_off_map(x: Array, boxes: Regions, spatial_scale: float, **_: Any) -> bool:
    """Whether some corner can round to a pixel that the map lacks."""
    corners, (height, width) = boxes[:, 1:] * spatial_scale, x.shape[2:]
    return bool(((corners <= -0.5) | (corners >= np.array([width, height] * 2) - 0.5)).any())


def images_behind(undefined: Callable[..., Array]) -> Callable[..., Array]:
    """A bin that may be anything may also send its gradient to any pixel of its image and channel."""

    def planes(x: Array, boxes: Regions, **options: Any) -> Array:
        open_planes = np.zeros(x.shape[:2], bool)
        np.logical_or.at(
            open_planes, boxes[:, 0].astype(int), undefined(x=x, boxes=boxes, **options).any((2, 3))
        )
        return open_planes[..., None, None]

    return planes


def open_samples(
    x: Array,
    boxes: Regions,
    output_size: OutputSize,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool,
    close: float = _CLOSE,
) -> Array:
    """Bins of `roi_align` that have no one right value, if positions may be off by that ratio."""

    def along(span: Span) -> Array:
        size = (span.stop - span.start)[:, None]
        reach = close * (1 + np.abs(span.start) + np.abs(span.stop))[:, None]
        exact = _is_short(size) & _is_short(span.start)[:, None] & _is_short(np.array(spatial_scale))
        exact = exact & (close <= _CLOSE)
        whole_bins = np.abs(size - span.bins * np.rint(size / span.bins)) <= reach
        unsure = ((size < 0) & aligned) | (whole_bins & ~exact & (size != 0) & (sampling_ratio <= 0))
        for minimum_size in ("never", "always"):
            points, shares = bins.sample_points(span, sampling_ratio, aligned, minimum_size)
            at_cutoff = np.minimum(np.abs(points + 1), np.abs(points - span.length)) <= reach[..., None]
            exact_points = exact & np.reshape(_is_short(points * (shares > 0)).all((1, 2)), (-1, 1))
            unsure = unsure | ((at_cutoff & (shares > 0)).any(-1) & ~exact_points)
        return unsure

    unsure = _of_bins(*map(along, bins.spans(x, boxes, output_size, spatial_scale)))
    if np.isfinite(x).all():
        return unsure
    # A kernel may multiply a pixel by a weight of zero, so only bins that truly read a NaN are fixed.
    options: Any = dict(
        output_size=output_size, spatial_scale=spatial_scale, sampling_ratio=sampling_ratio, aligned=aligned
    )
    shares = [
        reference.roi_align(np.isnan(x) * 1.0, boxes, **options, minimum_size=minimum, border="zeros")
        for minimum in ("never", "always")
    ]
    tainted = ~np.asarray(np.isfinite(x).all((2, 3), keepdims=True))[boxes[:, 0].astype(int)]
    negligible = np.maximum(1e-3, close * _position_ulps(boxes, spatial_scale))
    return unsure | (tainted & (np.minimum(*shares) < negligible))


def _with_neighbours(sizes: Array) -> Array:
    """The largest within one pixel, which a rounded position may reach."""
    sizes = np.where(np.isfinite(sizes), sizes, 0)
    for _ in range(2):
        widened = sizes.copy()
        np.maximum(widened[..., 1:], sizes[..., :-1], out=widened[..., 1:])
        np.maximum(widened[..., :-1], sizes[..., 1:], out=widened[..., :-1])
        sizes = widened.swapaxes(2, 3)
    return sizes


def _position_ulps(boxes: Regions, spatial_scale: float) -> Array:
    """A sample's weights are off by an ulp of its position, not by an ulp of themselves."""
    return 2 + np.abs(boxes[:, 1:]).max(1)[:, None, None, None] * spatial_scale


def _sizings(boxes: Regions, spatial_scale: float, **_: Any) -> list[str]:
    """The `minimum_size` conventions that differ on these boxes."""
    corners = boxes[:, 1:] * spatial_scale
    return ["never", "always"] if (corners[:, 2:] - corners[:, :2] < 1).any() else ["never"]


def sampled_magnitude(x: Array, boxes: Regions, **options: Any) -> Array:
    nearby = _with_neighbours(np.abs(x))
    sizes = [
        reference.roi_align(nearby, boxes, **options, minimum_size=m) for m in _sizings(boxes, **options)
    ]
    return np.max(sizes, 0) * _position_ulps(boxes, options["spatial_scale"])


def sampled_gradient_magnitude(grad: Array, x: Array, boxes: Regions, **options: Any) -> Array:
    grad = np.abs(grad) * _position_ulps(boxes, options["spatial_scale"])
    formula = GRADIENTS[reference.roi_align].formula
    sizes = [formula(grad, x, boxes, **options, minimum_size=m) for m in _sizings(boxes, **options)]
    return _with_neighbours(np.max(sizes, 0))


def largest_sample_magnitude(x: Array, boxes: Regions, **options: Any) -> Array:
    largest = reference.roi_max_align(_with_neighbours(np.abs(x)), boxes, **options)
    return largest * _position_ulps(boxes, options["spatial_scale"])


def largest_sample_gradient_magnitude(grad: Array, x: Array, boxes: Regions, **options: Any) -> Array:
    grad = np.abs(grad) * _position_ulps(boxes, options["spatial_scale"])
    return _with_neighbours(GRADIENTS[reference.roi_max_align].formula(grad, x, boxes, **options))


def open_winners(x: Array, boxes: Regions, **options: Any) -> Array:
    """Bins of `roi_max_align` in which rounding may make a sample at another place the largest."""
    candidates = reference._candidates(x, boxes, **options)
    values = reference._sample_values(x, candidates)
    # Samples that the border clamps to one place read the same from any map.
    places = bins.gathered(np.random.default_rng(0).random(x.shape), candidates)
    elsewhere = np.abs(places - np.take_along_axis(places, values.argmax(-1)[..., None], -1)) > 1e-9
    margin = _CLOSE * largest_sample_magnitude(x, boxes, **options) + np.finfo(np.float32).tiny
    rivals = elsewhere & candidates.weights.any(-1) & ~(values < (values.max(-1) - margin)[..., None])
    return rivals.any(-1) | open_samples(x, boxes, aligned=False, **options)
