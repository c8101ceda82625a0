"""Pooling of (batch, channels, ...) images with one to three spatial axes.

The stride defaults to the kernel's size. `ceil_mode` adds a last window that overhangs the padded image,
unless it would start beyond the image itself.
"""

from typing import Any

from opconform.reference._convolution_windows import Pair, PerAxis, images, windows
from opconform.reference._pooling_layout import pooling_taps, window_sizes
from opconform.reference._pooling_windows import maxima, to_every_tap, to_first_maximum
from opconform.reference.base import Array, gradient_of


def _divisors(
    x: Array, taps: list[Array], padding: PerAxis, count_include_pad: bool, divisor_override: int | None
) -> Any:
    if divisor_override is None:
        return window_sizes(x, taps, padding if count_include_pad else 0)
    if divisor_override < 1:
        raise ValueError("divisor_override must be positive")
    return divisor_override


def _average(
    x: Array,
    kernel_size: PerAxis,
    stride: PerAxis | None,
    padding: PerAxis,
    ceil_mode: bool,
    count_include_pad: bool,
    divisor_override: int | None = None,
) -> Array:
    taps = pooling_taps(x, kernel_size, stride, padding, ceil_mode)
    return windows(x, taps).sum(2) / _divisors(x, taps, padding, count_include_pad, divisor_override)


def avg_pool1d(
    x: Array,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Array:
    """`avg_pool2d` of (batch, channels, length) signals."""
    return _average(images(x, 1), kernel_size, stride, padding, ceil_mode, count_include_pad)


def avg_pool2d(
    x: Array,
    *,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Pair = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Array:
    """The sum of each window over its number of pixels, or over `divisor_override`.

    Padding counts as pixels if `count_include_pad`. What `ceil_mode` lets overhang the padding never does.
    """
    return _average(
        images(x, 2), kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
    )


def avg_pool3d(
    x: Array,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Array:
    """`avg_pool2d` of (batch, channels, depth, height, width) volumes."""
    return _average(
        images(x, 3), kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
    )


@gradient_of(avg_pool1d, avg_pool2d, avg_pool3d)
def _(
    grad: Array, x: Array, *, count_include_pad: bool, divisor_override: int | None = None, **layout: Any
) -> Array:
    taps = pooling_taps(x, **layout)
    return to_every_tap(
        grad / _divisors(x, taps, layout["padding"], count_include_pad, divisor_override), x, taps
    )


def max_pool1d(
    x: Array,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    ceil_mode: bool = False,
) -> Array:
    """`max_pool2d` of (batch, channels, length) signals."""
    return maxima(x, pooling_taps(images(x, 1), kernel_size, stride, padding, ceil_mode, dilation))


def max_pool2d(
    x: Array,
    *,
    kernel_size: Pair,
    stride: Pair | None = None,
    padding: Pair = 0,
    dilation: Pair = 1,
    ceil_mode: bool = False,
) -> Array:
    """The largest pixel of each window, or NaN if it holds one. Padding never wins."""
    return maxima(x, pooling_taps(images(x, 2), kernel_size, stride, padding, ceil_mode, dilation))


def max_pool3d(
    x: Array,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    dilation: PerAxis = 1,
    ceil_mode: bool = False,
) -> Array:
    """`max_pool2d` of (batch, channels, depth, height, width) volumes."""
    return maxima(x, pooling_taps(images(x, 3), kernel_size, stride, padding, ceil_mode, dilation))


@gradient_of(max_pool1d, max_pool2d, max_pool3d)
def _(grad: Array, x: Array, **layout: Any) -> Array:
    return to_first_maximum(grad, x, pooling_taps(x, **layout))
