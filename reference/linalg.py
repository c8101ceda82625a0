"""Matrix products and the inverse."""

import numpy as np

from opconform.reference._matrices import finite, transposed, unless_spoilt
from opconform.reference.base import Array, convention, gradient_of

_int8 = convention("int8", kept="int8 products have that dtype", int32="int8 products accumulate in int32")


@_int8
def matmul(x1: Array, x2: Array, *, int8: str = "kept") -> Array:
    """The matrix product over the last two axes; the others broadcast.

    A vector counts as a row on the left and a column on the right, and that axis is dropped again.
    """
    widened = int8 == "int32" and x1.dtype == np.int8 and max(x1.ndim, x2.ndim) > 1
    return np.matmul(x1, x2, dtype=np.int32 if widened else None)


@gradient_of(matmul)
def _matmul_gradient(grad: Array, x1: Array, x2: Array, *, int8: str = "kept") -> tuple[Array, Array]:
    if x2.ndim == 1:
        by_x1, by_x2 = _matmul_gradient(np.expand_dims(grad, -1), x1, x2[:, None])
        return by_x1, by_x2[..., 0]
    if x1.ndim == 1:
        grad, x1 = np.expand_dims(grad, -2), x1[None]
    return grad @ transposed(x2), transposed(x1) @ grad


def dot(x1: Array, x2: Array) -> Array:
    """sum(x1 * x2) of two vectors of the same length."""
    if x1.ndim != 1 or x2.ndim != 1:
        raise ValueError("dot takes two vectors")
    return x1 @ x2


@gradient_of(dot)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return grad * x2, grad * x1


def addmm(x: Array, mat1: Array, mat2: Array, *, beta: float = 1, alpha: float = 1) -> Array:
    """beta * x + alpha * (mat1 @ mat2), where `x` broadcasts to the product.

    As in BLAS, `x` is not read if `beta` is 0, so its NaNs do not spread.
    """
    if mat1.ndim != 2 or mat2.ndim != 2:
        raise ValueError("addmm multiplies two matrices")
    product = alpha * (mat1 @ mat2)
    added = np.broadcast_to(x, product.shape)
    return beta * added + product if beta else product


@gradient_of(addmm)
def _(
    grad: Array, x: Array, mat1: Array, mat2: Array, *, beta: float = 1, alpha: float = 1
) -> tuple[Array, Array, Array]:
    return beta * grad, *_matmul_gradient(alpha * grad, mat1, mat2)


def linear(x: Array, weight: Array, bias: Array | None = None) -> Array:
    """x @ weight.T + bias, for a weight of shape (outputs, inputs) and a bias of shape (outputs,)."""
    if weight.ndim != 2 or (bias is not None and bias.shape != weight.shape[:1]):
        raise ValueError("linear takes a weight matrix, and one bias for each of its rows")
    product = x @ weight.T
    return product if bias is None else product + bias


@gradient_of(linear)
def _(grad: Array, x: Array, weight: Array, bias: Array | None = None) -> tuple[Array, Array, Array]:
    batch = tuple(range(x.ndim - 1))
    return grad @ weight, np.tensordot(grad, x, (batch, batch)), grad


def inv(x: Array) -> Array:
    """The inverse of each matrix in the last two axes. It is NaN for a matrix that is not finite."""
    return unless_spoilt(np.linalg.inv(finite(x)), x)


@gradient_of(inv)
def _(grad: Array, x: Array) -> Array:
    inverse = transposed(inv(x))
    return -inverse @ grad @ inverse
