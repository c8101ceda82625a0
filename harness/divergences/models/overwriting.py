"""What frameworks do instead, in the ops that replace part of an array."""

from typing import Any

from opconform.reference import overwriting as reference
from opconform.reference.base import GRADIENTS, Array, Index, Mask, gradient_of


def index_fill_counting_repeats(x: Array, index: Index, value: float | Array, *, axis: int = 0) -> Array:
    return reference.index_fill(x, index, value, axis=axis)


@gradient_of(index_fill_counting_repeats)
def _(grad: Array, x: Array, index: Index, value: Any, *, axis: int = 0) -> tuple[Array, Array]:
    of_x, _ = GRADIENTS[reference.index_fill].formula(grad, x, index, value, axis=axis)
    return of_x, grad.take(index, axis)


def masked_fill_with_constant_value(x: Array, mask: Mask, value: float | Array) -> Array:
    return reference.masked_fill(x, mask, value)


@gradient_of(masked_fill_with_constant_value)
def _(grad: Array, x: Array, mask: Mask, value: Any) -> tuple[Array, Array]:
    return grad * ~mask, 0 * grad


def diagonal_scatter_with_constant_src(
    x: Array, src: Array, *, offset: int = 0, axis1: int = 0, axis2: int = 1
) -> Array:
    return reference.diagonal_scatter(x, src, offset=offset, axis1=axis1, axis2=axis2)


@gradient_of(diagonal_scatter_with_constant_src)
def _(grad: Array, x: Array, src: Array, **options: Any) -> tuple[Array, Array]:
    of_x, of_src = GRADIENTS[reference.diagonal_scatter].formula(grad, x, src, **options)
    return of_x, 0 * of_src
