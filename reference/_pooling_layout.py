"""Where the windows of a pooling lie."""

from functools import reduce
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import each, images, spans, tap_positions
from opconform.reference.base import Array


def pooling_taps(
    x: Array, kernel_size: Any, stride: Any, padding: Any, ceil_mode: bool, dilation: Any = 1
) -> list[Array]:
    rank = x.ndim - 2
    kernel, padding = each(kernel_size, rank, 1), each(padding, rank, 0)
    if any(2 * p > k for p, k in zip(padding, kernel, strict=True)):
        raise ValueError("padding must be at most half the kernel")
    stride = kernel if stride is None else each(stride, rank, 1)
    counts = []
    for length, span, s, p in zip(x.shape[2:], spans(kernel, dilation), stride, padding, strict=True):
        room = length + 2 * p - span
        if room < 0:
            raise ValueError("the kernel is larger than the padded image")
        count = room // s + 1
        counts.append(count + (ceil_mode and room % s > 0 and count * s < length + p))
    taps = tap_positions(counts, kernel, stride, padding, dilation)
    if not all(((t >= 0) & (t < n)).any(0).all() for t, n in zip(taps, x.shape[2:], strict=True)):
        raise ValueError("a window holds nothing but padding")
    return taps


def output_lengths(x: Array, output_size: Any) -> tuple[int, ...]:
    """A length of None is the image's own."""
    if not isinstance(output_size, int):
        axes = zip(output_size, x.shape[2:], strict=True)
        output_size = [length if count is None else count for count, length in axes]
    return each(output_size, x.ndim - 2, 1)


def adaptive_taps(x: Array, output_size: Any, bins: str = "covering") -> list[Array]:
    """Windows differ in length, so the shorter ones have spare taps, which lie outside the image."""
    taps = []
    for length, count in zip(images(x, x.ndim - 2).shape[2:], output_lengths(x, output_size), strict=True):
        numbers = np.arange(count)
        if bins == "covering":
            starts, stops = numbers * length // count, -(-(numbers + 1) * length // count)
        else:
            starts = numbers * (length // count)
            stops = starts + length - starts[-1]
        positions = starts + np.arange((stops - starts).max())[:, None]
        taps.append(np.where(positions < stops, positions, -1))
    return taps


def window_sizes(x: Array, taps: list[Array], margins: Any = 0) -> Array:
    """How many taps of each window lie on the image, or within `margins` of it."""
    axes = zip(taps, x.shape[2:], each(margins, len(taps), 0), strict=True)
    counts = (((t >= -margin) & (t < length + margin)).sum(0) for t, length, margin in axes)
    return reduce(np.multiply.outer, counts).astype(x.dtype)
