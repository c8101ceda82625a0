"""What frameworks compute in place of the piecewise linear activations."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np

from opconform.reference import rectifiers as reference
from opconform.reference.base import GRADIENTS, Array, gradient_of


def _with_float32_parameters(function: Callable[..., Array]) -> Callable[..., Array]:
    def rounded(keywords: dict[str, Any]) -> dict[str, Any]:
        return {name: float(np.float32(value)) for name, value in keywords.items()}

    @wraps(function)
    def model(x: Array, **keywords: Any) -> Array:
        return function(x, **rounded(keywords))

    @gradient_of(model)
    def _(grad: Array, x: Array, **keywords: Any) -> Array:
        return GRADIENTS[function].formula(grad, x, **rounded(keywords))

    return model


hardtanh_with_float32_limits = _with_float32_parameters(reference.hardtanh)
rrelu_with_float32_limits = _with_float32_parameters(reference.rrelu)
threshold_with_float32_parameters = _with_float32_parameters(reference.threshold)
hardshrink_with_float32_lambd = _with_float32_parameters(reference.hardshrink)
softshrink_with_float32_lambd = _with_float32_parameters(reference.softshrink)


def hardshrink_keeping_lambd(x: Array, *, lambd: float = 0.5) -> Array:
    return np.where(np.abs(x) < float(np.float32(lambd)), 0, x)


def relu6_taking_nan_for_6(x: Array) -> Array:
    return np.fmax(np.fmin(x, 6), 0)


def maxout_from_the_lowest_float32(x: Array, *, size: int, axis: int = 1) -> Array:
    return np.maximum(reference.maxout(x, size=size, axis=axis), np.finfo(np.float32).min)


def maxout_feeding_every_tie(x: Array, *, size: int, axis: int = 1) -> Array:
    return reference.maxout(x, size=size, axis=axis)


@gradient_of(maxout_feeding_every_tie)
def _(grad: Array, x: Array, *, size: int, axis: int = 1) -> Array:
    return grad.repeat(size, axis) * (x == reference.maxout(x, size=size, axis=axis).repeat(size, axis))
