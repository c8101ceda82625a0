"""Contractions, and products of vectors, matrices and tensors."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from opconform.reference._products_labels import einsum_adjoints, paired_labels, spelled_out
from opconform.reference.base import Array, adjoint_of_moving, convention, gradient_of
from opconform.reference.linalg import _matmul_gradient

_integers = convention("integers", int64="an integer result is int64", kept="it has the input's dtype")


def _widened(x: Array, integers: str) -> Array:
    return x.astype(np.int64) if integers == "int64" and x.dtype.kind != "f" else x


def _require_ranks(message: str, *pairs: tuple[Array, int]) -> None:
    if any(array.ndim != rank for array, rank in pairs):
        raise ValueError(message)


def einsum(equation: str, operands: list[Array]) -> Array:
    """The sum of products that an equation such as `"bij,bjk->bik"` spells, with a letter for each axis.

    Labels that the result lacks are summed over, and one that an operand repeats takes its diagonal.
    Without `->`, the result has the labels that occur once, in alphabetical order. `...` stands for
    the remaining axes. Axes of length 1 broadcast between operands.
    """
    return np.asarray(np.einsum(equation, *operands))


@gradient_of(einsum)
def _(grad: Array, equation: str, operands: list[Array]) -> list[Array]:
    return einsum_adjoints(grad, *spelled_out(equation, [x.ndim for x in operands]), operands)


def tensordot(x1: Array, x2: Array, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2) -> Array:
    """Sums products over pairs of axes: those listed, or the last `axes` of x1 and the first of x2."""
    return np.tensordot(x1, x2, axes)  # type: ignore[arg-type,unused-ignore]


@gradient_of(tensordot)
def _tensordot_gradient(
    grad: Array, x1: Array, x2: Array, *, axes: int | tuple[Sequence[int], Sequence[int]] = 2
) -> tuple[Array, ...]:
    return tuple(einsum_adjoints(grad, *paired_labels((x1.ndim, x2.ndim), axes), [x1, x2]))


def inner(x1: Array, x2: Array) -> Array:
    """Sums products over the last axis of both, keeping all other axes. A 0-d operand only scales."""
    return np.tensordot(x1, x2, (-1, -1)) if x1.ndim and x2.ndim else x1 * x2


@gradient_of(inner)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, ...]:
    return _tensordot_gradient(grad, x1, x2, axes=((-1,), (-1,)) if x1.ndim and x2.ndim else 0)


def outer(x1: Array, x2: Array) -> Array:
    """The matrix x1[i] * x2[j] of two vectors."""
    _require_ranks("outer takes two vectors", (x1, 1), (x2, 1))
    return x1[:, None] * x2


@gradient_of(outer)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return grad @ x2, x1 @ grad


def vecdot(x1: Array, x2: Array, *, axis: int = -1) -> Array:
    """sum(x1 * x2) along an axis that has the same length in both. The other axes broadcast."""
    if x1.shape[axis] != x2.shape[axis] or (axis >= 0 and x1.ndim != x2.ndim):
        raise ValueError("the axis must be the same one in both operands, and have the same length")
    products = x1 * x2
    return products.sum(axis, products.dtype)


@gradient_of(vecdot)
def _(grad: Array, x1: Array, x2: Array, *, axis: int = -1) -> tuple[Array, Array]:
    return np.expand_dims(grad, axis) * x2, np.expand_dims(grad, axis) * x1


def _turned(x1: Array, x2: Array, axis: int) -> Array:
    """x1[i + 1] * x2[i + 2], cyclically."""
    return x1.take([1, 2, 0], axis) * x2.take([2, 0, 1], axis)


def cross(x1: Array, x2: Array, *, axis: int = -1) -> Array:
    """The cross product of vectors of length 3 along an axis. The other axes broadcast."""
    if x1.ndim != x2.ndim or (x1.shape[axis], x2.shape[axis]) != (3, 3):
        raise ValueError("cross takes operands of one rank, with length 3 along the axis")
    return _turned(x1, x2, axis) - _turned(x2, x1, axis)


@gradient_of(cross)
def _cross_gradient(grad: Array, x1: Array, x2: Array, *, axis: int = -1) -> tuple[Array, Array]:
    return cross(x2, grad, axis=axis), cross(grad, x1, axis=axis)


def kron(x1: Array, x2: Array) -> Array:
    """The Kronecker product: x1 with each element replaced by that multiple of x2."""
    return np.asarray(np.kron(x1, x2))


@gradient_of(kron)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    rank = max(x1.ndim, x2.ndim)
    shapes = [(1,) * (rank - x.ndim) + x.shape for x in (x1, x2)]
    blocks = grad.reshape([length for pair in zip(*shapes, strict=True) for length in pair])
    table = blocks.transpose([*range(0, 2 * rank, 2), *range(1, 2 * rank, 2)]).reshape(x1.size, x2.size)
    return (table @ x2.ravel()).reshape(x1.shape), (x1.ravel() @ table).reshape(x2.shape)


@_integers
def trace(x: Array, *, offset: int = 0, axis1: int = -2, axis2: int = -1, integers: str = "int64") -> Array:
    """The sum of the elements whose position along axis2 is that along axis1 plus `offset`."""
    x = _widened(x, integers)
    return np.diagonal(x, offset, axis1, axis2).sum(-1, x.dtype)


@gradient_of(trace)
def _(
    grad: Array, x: Array, *, offset: int = 0, axis1: int = -2, axis2: int = -1, integers: str = "int64"
) -> Array:
    spread = np.broadcast_to(grad[..., None], np.diagonal(x, offset, axis1, axis2).shape)
    return adjoint_of_moving(lambda positions: np.diagonal(positions, offset, axis1, axis2), spread, x)


def mv(x1: Array, x2: Array) -> Array:
    """The product of a matrix and a vector."""
    _require_ranks("mv takes a matrix and a vector", (x1, 2), (x2, 1))
    return x1 @ x2


def bmm(x1: Array, x2: Array) -> Array:
    """The products of two equally long stacks of matrices. Nothing broadcasts."""
    _require_ranks("bmm takes two stacks of matrices", (x1, 3), (x2, 3))
    if len(x1) != len(x2):
        raise ValueError("the stacks differ in length")
    return x1 @ x2


@gradient_of(mv, bmm)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return _matmul_gradient(grad, x1, x2)


def baddbmm(x: Array, batch1: Array, batch2: Array, *, beta: float = 1, alpha: float = 1) -> Array:
    """beta * x + alpha * bmm(batch1, batch2), where `x` broadcasts to the product.

    As in BLAS, `x` is not read if `beta` is 0, so its NaNs do not spread.
    """
    product = alpha * bmm(batch1, batch2)
    added = np.broadcast_to(x, product.shape)
    return beta * added + product if beta else product


@gradient_of(baddbmm)
def _(
    grad: Array, x: Array, batch1: Array, batch2: Array, *, beta: float = 1, alpha: float = 1
) -> tuple[Array, Array, Array]:
    return beta * grad, *_matmul_gradient(alpha * grad, batch1, batch2)


def multi_dot(arrays: list[Array]) -> Array:
    """The product of two or more matrices. The first may be a row vector, and the last a column vector."""
    first, *between, last = arrays
    if {first.ndim, last.ndim} - {1, 2} or any(matrix.ndim != 2 for matrix in between):
        raise ValueError("multi_dot takes matrices, and vectors only at the ends")
    return np.asarray(reduce(np.matmul, arrays))


@gradient_of(multi_dot)
def _(grad: Array, arrays: list[Array]) -> list[Array]:
    partial = [arrays[0]]
    for array in arrays[1:-1]:
        partial.append(partial[-1] @ array)
    gradients = []
    for before, array in zip(partial[::-1], arrays[:0:-1], strict=True):
        grad, by_array = _matmul_gradient(grad, before, array)
        grad = grad.reshape(before.shape)
        gradients.append(by_array.reshape(array.shape))
    return [grad, *gradients[::-1]]


def _exponents(x: Array, n: int | None, increasing: bool) -> Array:
    _require_ranks("vander takes a vector", (x, 1))
    if n is not None and n < 0:
        raise ValueError("n must not be negative")
    exponents = np.arange(len(x) if n is None else n).astype(x.dtype)
    return exponents if increasing else exponents[::-1]


@_integers
def vander(x: Array, *, n: int | None = None, increasing: bool = False, integers: str = "int64") -> Array:
    """The Vandermonde matrix: a column for each power of x from n - 1 down to 0. n defaults to len(x)."""
    x = _widened(x, integers)
    return x[:, None] ** _exponents(x, n, increasing)


@gradient_of(vander)
def _(
    grad: Array, x: Array, *, n: int | None = None, increasing: bool = False, integers: str = "int64"
) -> Array:
    exponents = _exponents(x, n, increasing)
    return (grad * exponents * x[:, None] ** np.maximum(exponents - 1, 0)).sum(-1)
