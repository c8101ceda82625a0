"""What frameworks do instead, in differences and integrals."""

from typing import Any

import numpy as np

from opconform.reference import sequences as reference
from opconform.reference.base import GRADIENTS, Array, gradient_of


def _with_float32_dx(rule: Any) -> Any:
    def model(y: Array, x: Array | None = None, *, dx: float = 1.0, axis: int = -1) -> Array:
        return rule(y, x, dx=float(np.float32(dx)), axis=axis)

    @gradient_of(model)
    def _(grad: Array, y: Array, x: Array | None, *, dx: float, axis: int) -> Any:
        return GRADIENTS[rule].formula(grad, y, x, dx=float(np.float32(dx)), axis=axis)

    return model


trapezoid_with_float32_dx = _with_float32_dx(reference.trapezoid)
cumulative_trapezoid_with_float32_dx = _with_float32_dx(reference.cumulative_trapezoid)
