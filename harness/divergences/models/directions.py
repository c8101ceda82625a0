"""What frameworks compute in place of `normalize`."""

from typing import Any

import numpy as np

from opconform.reference import directions as reference
from opconform.reference._distance_parts import length_slopes, lengths
from opconform.reference.base import Array, gradient_of


def normalize_over_every_axis(x: Array, *, p: float = 2.0, axis: Any = 1, eps: float = 1e-12) -> Array:
    return reference.normalize(x, p=p, axis=None, eps=eps)


@gradient_of(normalize_over_every_axis)
def _(grad: Array, x: Array, *, p: float = 2.0, axis: Any = 1, eps: float = 1e-12) -> Array:
    largest = np.abs(x).max()
    divisor = np.maximum(largest, eps)
    to_every_tie = np.sign(x) * (np.abs(x) == largest) * (largest > eps)
    return (grad - (grad * x / divisor).sum() * to_every_tie) / divisor


def _with_float32_root(x: Array, p: float, axis: Any) -> Array:
    return lengths(x, p, axis) ** (x.dtype.type(p) * float(np.float32(1 / p)))


def normalize_with_guarded_norm(x: Array, *, p: float = 2.0, axis: Any = 1, eps: float = 1e-12) -> Array:
    return x / np.maximum(_with_float32_root(x, p, axis), eps)


@gradient_of(normalize_with_guarded_norm)
def _(grad: Array, x: Array, *, p: float = 2.0, axis: Any = 1, eps: float = 1e-12) -> Array:
    norms = _with_float32_root(x, p, axis)
    slopes = length_slopes(x, p, axis) * lengths(x, p, axis) ** (p - 1)
    slopes = slopes / (norms ** (p - 1) + float(np.float32(eps)))
    divisors = np.maximum(norms, eps)
    return (grad - (grad * x / divisors).sum(axis, keepdims=True) * slopes * (norms > eps)) / divisors
