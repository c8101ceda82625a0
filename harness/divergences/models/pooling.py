"""What frameworks compute in place of a pooling."""

import math
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import each, overlap_add, windows
from opconform.reference._pooling_layout import pooling_taps
from opconform.reference._pooling_windows import maxima, to_every_tap
from opconform.reference.base import Array, gradient_of
from opconform.reference.pooling import _average, _divisors


def _rescaling(x: Array, kernel_size: Any, divisor_override: int | None) -> float:
    return math.prod(each(kernel_size, x.ndim - 2, 1)) / divisor_override if divisor_override else 1


def rescaled_average(x: Array, *, divisor_override: int | None = None, **options: Any) -> Array:
    """Every window is taken to be whole. The backward pass multiplies by a float32 reciprocal."""
    return _average(x, **options) * _rescaling(x, options["kernel_size"], divisor_override)


@gradient_of(rescaled_average, wrt=("x",))
def _(
    grad: Array, x: Array, *, count_include_pad: bool, divisor_override: int | None = None, **layout: Any
) -> Array:
    taps = pooling_taps(x, **layout)
    reciprocals = np.float32(1 / _divisors(x, taps, layout["padding"], count_include_pad, None))
    return to_every_tap(grad * reciprocals * _rescaling(x, layout["kernel_size"], divisor_override), x, taps)


def _to_every_maximum(grad: Array, x: Array, taps: list[Array]) -> Array:
    patches = windows(x, taps, -np.inf)
    return overlap_add(grad[:, :, None] * (patches == patches.max(2, keepdims=True)), taps, x.shape[2:])


def every_tie_wins(x: Array, **layout: Any) -> Array:
    return maxima(x, pooling_taps(x, **layout))


@gradient_of(every_tie_wins, wrt=("x",))
def _(grad: Array, x: Array, **layout: Any) -> Array:
    return _to_every_maximum(grad, x, pooling_taps(x, **layout))


def floored_at_float32(x: Array, **layout: Any) -> Array:
    return np.maximum(maxima(x, pooling_taps(x, **layout)), np.finfo(np.float32).min)
