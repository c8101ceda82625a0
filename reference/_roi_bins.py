"""Which pixels each bin of a region reads. Rows and columns are worked out apart, then crossed."""

from typing import Annotated, NamedTuple, TypeAlias

import numpy as np

from opconform.reference.base import Array

Regions: TypeAlias = Annotated[Array, "structural"]
"""Rows of image index, x1, y1, x2, y2, in the dtype of the feature map."""
OutputSize: TypeAlias = int | tuple[int, int]


class Taps(NamedTuple):
    """The pixels of each bin, padded to one length along the last axis."""

    pixels: Array
    weights: Array
    """Zero for the padding, which repeats a pixel of the same bin."""


class Span(NamedTuple):
    """All the regions along one axis of the map."""

    start: Array
    stop: Array
    bins: int
    length: int


def spans(x: Array, boxes: Regions, output_size: OutputSize, spatial_scale: float) -> tuple[Span, Span]:
    """Vertical, then horizontal."""
    rows, columns = (output_size, output_size) if isinstance(output_size, int) else output_size
    if x.ndim != 4 or 0 in x.shape[2:] or boxes.ndim != 2 or boxes.shape[1] != 5:
        raise ValueError("expected a map of shape (N, C, H, W) and boxes of shape (K, 5)")
    if min(rows, columns) < 1 or spatial_scale <= 0:
        raise ValueError("the output size and the scale must be positive")
    if not np.isfinite(boxes).all() or not set(boxes[:, 0].tolist()) <= set(range(len(x))):
        raise ValueError("a box is not finite, or names no image of the batch")
    x1, y1, x2, y2 = boxes[:, 1:].T * spatial_scale
    return Span(y1, y2, rows, x.shape[2]), Span(x1, x2, columns, x.shape[3])


def whole_pixels(span: Span, end: str, halves: str) -> tuple[Array, Array]:
    """Each region's first pixel and its size, which is at least 1, as columns."""
    corners = np.array([span.start, span.stop])[..., None]
    whole = np.rint(corners) if halves == "even" else np.trunc(corners) + np.trunc(2 * np.fmod(corners, 1))
    first, last = whole.astype(np.int64)
    return first, np.maximum(last - first + (end == "inclusive"), 1)


def taps_between(low: Array, high: Array, length: int) -> Taps:
    """Equal weights on the pixels from `low` up to `high` that are on the map."""
    low, high = np.clip(low, 0, length)[..., None], np.clip(high, 0, length)[..., None]
    pixels = low + np.arange((high - low).max(initial=1))
    return Taps(np.clip(pixels, 0, np.maximum(high - 1, 0)), pixels < high)


def pooling_taps(span: Span, end: str, halves: str) -> Taps:
    """Bin i covers floor(i * size / bins) up to ceil((i + 1) * size / bins), in exact arithmetic."""
    first, size = whole_pixels(span, end, halves)
    edges = np.arange(span.bins + 1) * size
    return taps_between(first + edges[:, :-1] // span.bins, first - (-edges[:, 1:] // span.bins), span.length)


def sample_points(span: Span, sampling_ratio: int, aligned: bool, minimum_size: str) -> tuple[Array, Array]:
    """Evenly spaced positions in each bin, and each one's share of the bin's mean."""
    start, size = span.start[:, None, None] - aligned / 2, (span.stop - span.start)[:, None, None]
    size = np.maximum(size, int(minimum_size == "always" or (minimum_size == "unaligned" and not aligned)))
    counts = np.full_like(size, sampling_ratio) if sampling_ratio > 0 else np.ceil(size / span.bins)
    samples, divisor = np.arange(int(counts.max(initial=1))), np.maximum(counts, 1)
    points = start + (np.arange(span.bins)[:, None] + (samples + 0.5) / divisor) * size / span.bins
    return points, np.broadcast_to((samples < counts) / divisor, points.shape)


def bilinear_taps(span: Span, sampling_ratio: int, aligned: bool, minimum_size: str, border: str) -> Taps:
    return taps_at(*sample_points(span, sampling_ratio, aligned, minimum_size), span, border)


def single_samples(span: Span, sampling_ratio: int) -> Taps:
    """Each sample of an unaligned box as a bin of its own."""
    points, shares = sample_points(span, sampling_ratio, False, "always")
    shape = len(points), points.shape[1] * points.shape[2], 1
    return taps_at(points.reshape(shape), (shares > 0).reshape(shape), span, "clamp")


def taps_at(points: Array, shares: Array, span: Span, border: str) -> Taps:
    if border == "clamp":
        shares = shares * ((points >= -1) & (points <= span.length))
        points = np.clip(points, 0, span.length - 1)
    below = np.floor(points)
    pixels = np.concatenate([below, below + 1], -1).astype(np.int64)
    weights = np.concatenate([shares * (below + 1 - points), shares * (points - below)], -1)
    return Taps(np.clip(pixels, 0, span.length - 1), weights * ((pixels >= 0) & (pixels < span.length)))


def crossed(x: Array, boxes: Regions, rows: Taps, columns: Taps) -> Taps:
    """Positions in the flattened map, of shape (K, C, rows, columns, taps), in row-major order."""
    _, channels, height, width = x.shape
    down, across = np.s_[:, None, :, None, :, None], np.s_[:, None, None, :, None, :]
    in_plane = rows.pixels[down] * width + columns.pixels[across]
    weights = rows.weights[down] * columns.weights[across]
    shape = (*in_plane.shape[:4], in_plane.shape[4] * in_plane.shape[5])
    planes = boxes[:, :1].astype(np.int64) * channels + np.arange(channels)
    pixels = planes[..., None, None, None] * (height * width) + in_plane.reshape(shape)
    return Taps(pixels, weights.reshape(shape))


def strongest(x: Array, taps: Taps) -> Taps:
    """The first of each bin's largest pixels. NaN counts as the largest."""
    best = x.ravel()[taps.pixels].argmax(-1)[..., None]
    return Taps(np.take_along_axis(taps.pixels, best, -1), np.asarray(taps.weights.any(-1, keepdims=True)))


def averaging(x: Array, taps: Taps) -> Taps:
    return Taps(taps.pixels, taps.weights / np.maximum(taps.weights.sum(-1, keepdims=True, dtype=x.dtype), 1))


def gathered(x: Array, taps: Taps) -> Array:
    return np.where(taps.weights != 0, taps.weights * x.ravel()[taps.pixels], 0).sum(-1)


def scattered(grad: Array, x: Array, taps: Taps) -> Array:
    """The adjoint of `gathered`."""
    sums = np.zeros(x.size, grad.dtype)
    np.add.at(
        sums, taps.pixels.ravel(), np.where(taps.weights != 0, taps.weights * grad[..., None], 0).ravel()
    )
    return sums.reshape(x.shape)
