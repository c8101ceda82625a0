"""What frameworks compute in place of selection and the fused formulas."""

import numpy as np

from opconform.reference import arithmetic as reference
from opconform.reference.base import Array, gradient_of


def step_with_zero_for_nan(x1: Array, x2: Array) -> Array:
    return np.where(x1 == 0, x2, x1 > 0)


def lerp_with_constant_weight(start: Array, end: Array, weight: Array) -> Array:
    return reference.lerp(start, end, weight)


@gradient_of(lerp_with_constant_weight)
def _(grad: Array, start: Array, end: Array, weight: Array) -> tuple[Array, Array, Array]:
    return grad * (1 - weight), grad * weight, grad * 0
