"""Pooling of (batch, channels, ...) images to a given size."""

from typing import TypeAlias

from opconform.reference._convolution_windows import images, windows
from opconform.reference._pooling_layout import adaptive_taps, window_sizes
from opconform.reference._pooling_windows import maxima, to_every_tap, to_first_maximum
from opconform.reference.base import Array, convention, gradient_of

OutputSize: TypeAlias = int | tuple[int | None, ...]

_bins = convention(
    "bins",
    covering="bin i covers floor(i * length / bins) up to ceil((i + 1) * length / bins)",
    strided="bins are equally long, start every floor(length / bins) pixels, and end at the last pixel",
)


def _average(x: Array, output_size: OutputSize, bins: str) -> Array:
    taps = adaptive_taps(x, output_size, bins)
    return windows(x, taps).sum(2) / window_sizes(x, taps)


@_bins
def adaptive_avg_pool1d(x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    """`adaptive_avg_pool2d` of (batch, channels, length) signals."""
    return _average(images(x, 1), output_size, bins)


@_bins
def adaptive_avg_pool2d(x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    """The mean of each of `output_size` bins. A size of None keeps that axis's length.

    Bin i covers floor(i * length / bins) up to ceil((i + 1) * length / bins), so neighbours may overlap.
    """
    return _average(images(x, 2), output_size, bins)


@_bins
def adaptive_avg_pool3d(x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    """`adaptive_avg_pool2d` of (batch, channels, depth, height, width) volumes."""
    return _average(images(x, 3), output_size, bins)


@gradient_of(adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d)
def _(grad: Array, x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    taps = adaptive_taps(x, output_size, bins)
    return to_every_tap(grad / window_sizes(x, taps), x, taps)


@_bins
def adaptive_max_pool1d(x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    """`adaptive_max_pool2d` of (batch, channels, length) signals."""
    return maxima(x, adaptive_taps(images(x, 1), output_size, bins))


@_bins
def adaptive_max_pool2d(x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    """The largest pixel in each of the bins of `adaptive_avg_pool2d`, or NaN if it holds one."""
    return maxima(x, adaptive_taps(images(x, 2), output_size, bins))


@_bins
def adaptive_max_pool3d(x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    """`adaptive_max_pool2d` of (batch, channels, depth, height, width) volumes."""
    return maxima(x, adaptive_taps(images(x, 3), output_size, bins))


@gradient_of(adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d)
def _(grad: Array, x: Array, *, output_size: OutputSize, bins: str = "covering") -> Array:
    return to_first_maximum(grad, x, adaptive_taps(x, output_size, bins))
