"""What a pooling does with its windows, wherever they lie."""

import math

import numpy as np

from opconform.reference._convolution_windows import overlap_add, windows
from opconform.reference.base import Array


def to_every_tap(shares: Array, x: Array, taps: list[Array]) -> Array:
    """The adjoint of summing each window."""
    return overlap_add(shares[:, :, None].repeat(math.prod(map(len, taps)), 2), taps, x.shape[2:])


def maxima(x: Array, taps: list[Array]) -> Array:
    lowest = -np.inf if x.dtype.kind == "f" else np.iinfo(x.dtype).min
    return windows(x, taps, lowest).max(2)


def to_first_maximum(grad: Array, x: Array, taps: list[Array]) -> Array:
    patches = windows(x, taps, -np.inf)
    numbers = np.arange(patches.shape[2]).reshape(-1, *[1] * len(taps))
    return overlap_add(grad[:, :, None] * (patches.argmax(2, keepdims=True) == numbers), taps, x.shape[2:])
