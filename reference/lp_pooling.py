"""Power pooling of (batch, channels, ...) images. The windows lie as in `max_pool2d`, without padding."""

import math
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import PerAxis, images, overlap_add, windows
from opconform.reference._pooling_layout import pooling_taps
from opconform.reference._pooling_windows import maxima, to_first_maximum
from opconform.reference.base import Array, convention, gradient_of

_at_infinity = convention(
    "at_infinity",
    magnitude="an infinite power gives the largest |x|",
    maximum="an infinite power gives the largest x, as max pooling does",
)


def _norms(patches: Array, p: float) -> Array:
    if not p >= 1:
        raise ValueError("norm_type must be at least 1")
    largest = np.abs(patches).max(2, keepdims=True)
    if p == math.inf:
        return largest[:, :, 0]
    # Dividing by a power of two is exact, and keeps the powers in range.
    unit = np.ldexp(np.ones_like(largest), np.frexp(np.where(np.isfinite(largest), largest, 1))[1] - 1)
    return unit[:, :, 0] * ((patches / unit) ** p).sum(2) ** (1 / patches.dtype.type(p))


def _pooled(x: Array, norm_type: float, at_infinity: str, *layout: Any) -> Array:
    taps = pooling_taps(x, *layout)
    return (
        maxima(x, taps)
        if (norm_type, at_infinity) == (math.inf, "maximum")
        else _norms(windows(x, taps), norm_type)
    )


@_at_infinity
def lp_pool1d(
    x: Array,
    *,
    norm_type: float,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    ceil_mode: bool = False,
    at_infinity: str = "magnitude",
) -> Array:
    """`lp_pool2d` of (batch, channels, length) signals."""
    return _pooled(images(x, 1), norm_type, at_infinity, kernel_size, stride, 0, ceil_mode)


@_at_infinity
def lp_pool2d(
    x: Array,
    *,
    norm_type: float,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    ceil_mode: bool = False,
    at_infinity: str = "magnitude",
) -> Array:
    """(sum of x^p)^(1 / p) over each window, with p = `norm_type`; for an infinite p, the largest |x|.

    A finite p takes no absolute value, so a negative number under a fractional power gives NaN.
    """
    return _pooled(images(x, 2), norm_type, at_infinity, kernel_size, stride, 0, ceil_mode)


@_at_infinity
def lp_pool3d(
    x: Array,
    *,
    norm_type: float,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    ceil_mode: bool = False,
    at_infinity: str = "magnitude",
) -> Array:
    """`lp_pool2d` of (batch, channels, depth, height, width) volumes."""
    return _pooled(images(x, 3), norm_type, at_infinity, kernel_size, stride, 0, ceil_mode)


@gradient_of(lp_pool1d, lp_pool2d, lp_pool3d)
def _(grad: Array, x: Array, *, norm_type: float, at_infinity: str = "magnitude", **layout: Any) -> Array:
    taps = pooling_taps(x, padding=0, **layout)
    if norm_type == math.inf:
        signs = np.sign(x) if at_infinity == "magnitude" else 1
        return signs * to_first_maximum(grad, signs * x, taps)
    patches = windows(x, taps)
    slopes = (patches / _norms(patches, norm_type)[:, :, None]) ** (norm_type - 1)
    return overlap_add(grad[:, :, None] * slopes, taps, x.shape[2:])
