"""Ops that replace part of a copy of x."""

from typing import Any

import numpy as np

from opconform.reference._indexing_keys import positions
from opconform.reference.base import Array, Index, Mask, gradient_of
from opconform.reference.indexing import _adjoint_of_writing, _written


def _one_value(value: float | Array) -> float | Array:
    if np.ndim(value):
        raise ValueError("the value must be a number or 0-d")
    return value


def _spread(mask: Array, x: Array) -> Array:
    if mask.dtype != bool:
        raise TypeError("the mask must be boolean")
    return np.broadcast_to(mask, x.shape)


def index_fill(x: Array, index: Index, value: float | Array, *, axis: int = 0) -> Array:
    """A copy of x in which the slices at these positions of an axis hold one value."""
    if index.ndim != 1 or ((index < -x.shape[axis]) | (index >= x.shape[axis])).any():
        raise IndexError("index must be a vector of positions along the axis")
    return _written(x, positions(x).take(index, axis), _one_value(value))


@gradient_of(index_fill)
def _(grad: Array, x: Array, index: Index, value: Any, *, axis: int = 0) -> tuple[Array, Array]:
    return _adjoint_of_writing(grad, positions(x).take(index, axis))


def masked_fill(x: Array, mask: Mask, value: float | Array) -> Array:
    """A copy of x with one value wherever the mask, broadcast to x, is true."""
    return _written(x, np.flatnonzero(_spread(mask, x)), _one_value(value))


@gradient_of(masked_fill)
def _(grad: Array, x: Array, mask: Mask, value: Any) -> tuple[Array, Array]:
    return _adjoint_of_writing(grad, np.flatnonzero(_spread(mask, x)))


def masked_scatter(x: Array, mask: Mask, source: Array) -> Array:
    """A copy of x with the first elements of `source`, in row-major order, wherever the mask is true."""
    targets = np.flatnonzero(_spread(mask, x))
    return _embedded(x, targets, source.ravel()[: targets.size])


@gradient_of(masked_scatter)
def _(grad: Array, x: Array, mask: Mask, source: Array) -> tuple[Array, Array]:
    of_x, of_used = _adjoint_of_writing(grad, np.flatnonzero(_spread(mask, x)))
    return of_x, np.append(of_used, np.zeros(source.size - of_used.size)).reshape(source.shape)


def _embedded(x: Array, targets: Array, src: Array) -> Array:
    if src.shape != targets.shape:
        raise ValueError(f"expected values of shape {targets.shape}, got {src.shape}")
    return _written(x, targets, src)


def _along(x: Array, axis: int, part: int | slice) -> Array:
    key: list[int | slice] = [slice(None)] * x.ndim
    key[axis] = part
    return np.asarray(positions(x)[tuple(key)])


def select_scatter(x: Array, src: Array, *, axis: int, index: int) -> Array:
    """A copy of x after x[:, index] = src, for axis 1."""
    return _embedded(x, _along(x, axis, index), src)


@gradient_of(select_scatter)
def _(grad: Array, x: Array, src: Array, *, axis: int, index: int) -> tuple[Array, Array]:
    return _adjoint_of_writing(grad, _along(x, axis, index))


def slice_scatter(
    x: Array, src: Array, *, axis: int = 0, start: int | None = None, stop: int | None = None, step: int = 1
) -> Array:
    """A copy of x after x[:, start:stop:step] = src, for axis 1. The step is positive."""
    if step < 1:
        raise ValueError("the step must be positive")
    return _embedded(x, _along(x, axis, slice(start, stop, step)), src)


@gradient_of(slice_scatter)
def _(
    grad: Array, x: Array, src: Array, *, axis: int, start: Any, stop: Any, step: int
) -> tuple[Array, Array]:
    return _adjoint_of_writing(grad, _along(x, axis, slice(start, stop, step)))


def diagonal_scatter(x: Array, src: Array, *, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A copy of x whose `diagonal` is src."""
    return _embedded(x, positions(x).diagonal(offset, axis1, axis2), src)


@gradient_of(diagonal_scatter)
def _(grad: Array, x: Array, src: Array, *, offset: int, axis1: int, axis2: int) -> tuple[Array, Array]:
    return _adjoint_of_writing(grad, positions(x).diagonal(offset, axis1, axis2))
