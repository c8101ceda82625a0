"""What frameworks compute in place of an adaptive pooling."""

from typing import Any

import numpy as np

from opconform.divergences.models.pooling import _to_every_maximum
from opconform.reference._convolution_windows import windows
from opconform.reference._pooling_layout import adaptive_taps, window_sizes
from opconform.reference._pooling_windows import maxima, to_every_tap
from opconform.reference.base import Array, gradient_of


def float32_reciprocal(x: Array, **layout: Any) -> Array:
    """The backward pass multiplies by a rounded reciprocal of the bin's size."""
    taps = adaptive_taps(x, **layout)
    return windows(x, taps).sum(2) / window_sizes(x, taps)


@gradient_of(float32_reciprocal, wrt=("x",))
def _(grad: Array, x: Array, **layout: Any) -> Array:
    taps = adaptive_taps(x, **layout)
    return to_every_tap(grad * np.float32(1 / window_sizes(x, taps)), x, taps)


def every_tie_wins(x: Array, **layout: Any) -> Array:
    return maxima(x, adaptive_taps(x, **layout))


@gradient_of(every_tie_wins, wrt=("x",))
def _(grad: Array, x: Array, **layout: Any) -> Array:
    return _to_every_maximum(grad, x, adaptive_taps(x, **layout))


def floored_at_float32(x: Array, **layout: Any) -> Array:
    return np.maximum(maxima(x, adaptive_taps(x, **layout)), np.finfo(np.float32).min)
