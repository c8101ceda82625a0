"""What frameworks compute in place of the gradients of determinants and norms."""

from typing import Any

import numpy as np

from opconform.reference import matrix_functions as reference
from opconform.reference.base import GRADIENTS, Array, gradient_of


def det_without_gradient(x: Array) -> Array:
    return reference.det(x)


@gradient_of(det_without_gradient)
def _(grad: Array, x: Array) -> Array:
    return np.zeros_like(x) * grad[..., None, None]


def matrix_norm_with_padded_divisor(
    x: Array, *, ord: Any = "fro", axis: tuple[int, int] = (-2, -1), keepdims: bool = False
) -> Array:
    return reference.matrix_norm(x, ord=ord, axis=axis, keepdims=keepdims)


@gradient_of(matrix_norm_with_padded_divisor)
def _(grad: Array, x: Array, **options: Any) -> Array:
    norms = reference.matrix_norm(x, ord=options["ord"], axis=options["axis"], keepdims=True)
    return GRADIENTS[reference.matrix_norm].formula(grad, x, **options) * (norms / (norms + 1e-12))
