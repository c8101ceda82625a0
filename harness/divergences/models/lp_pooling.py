"""What frameworks compute in place of a power pooling."""

import math
from typing import Any

from opconform.reference._pooling_layout import pooling_taps, window_sizes
from opconform.reference.base import GRADIENTS, Array, gradient_of
from opconform.reference.lp_pooling import lp_pool1d, lp_pool2d, lp_pool3d


def _gains(x: Array, norm_type: float, at_infinity: str, **layout: Any) -> Array:
    taps = pooling_taps(x, padding=0, **layout)
    return (math.prod(map(len, taps)) / window_sizes(x, taps)) ** (1 / norm_type)


def scaled_to_whole_windows(x: Array, **options: Any) -> Array:
    """The mean power over a window's pixels is multiplied by the kernel's area."""
    return (lp_pool1d, lp_pool2d, lp_pool3d)[x.ndim - 3](x, **options) * _gains(x, **options)


@gradient_of(scaled_to_whole_windows, wrt=("x",))
def _(grad: Array, x: Array, **options: Any) -> Any:
    return GRADIENTS[lp_pool2d].formula(grad * _gains(x, **options), x, **options)
