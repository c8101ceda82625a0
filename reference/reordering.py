"""Ops that turn, shift, cut or repeat an array."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from opconform.reference._moving import moves_elements
from opconform.reference.base import Array, Index, gradient_of, sum_to_shape


def roll(x: Array, shift: int | tuple[int, ...], *, axis: int | tuple[int, ...] | None = None) -> Array:
    """Elements move `shift` places along an axis, and wrap around; without an axis, in row-major order."""
    if np.shape(shift) != np.shape(0 if axis is None else axis):
        raise ValueError("each axis needs one shift")
    return np.roll(x, shift, axis)


def rot90(x: Array, *, k: int = 1, axes: tuple[int, int] = (0, 1)) -> Array:
    """`k` quarter turns, from the first of the axes towards the second."""
    return np.rot90(x, k, axes)


def repeat(x: Array, repeats: int | Index, *, axis: int | None = None) -> Array:
    """Each slice along an axis, or each element of the flattened array, so many times in a row."""
    if axis is not None:
        normalize_axis_index(axis, x.ndim)  # NumPy would take a 0-d array for a vector
    return np.repeat(x, repeats, axis)


def moveaxis(x: Array, source: int | tuple[int, ...], destination: int | tuple[int, ...]) -> Array:
    """These axes go to new places, and the others keep their order."""
    return np.moveaxis(x, source, destination)


def swapaxes(x: Array, axis1: int, axis2: int) -> Array:
    """Two axes change places."""
    return np.swapaxes(x, axis1, axis2)


def unflatten(x: Array, *, axis: int, sizes: tuple[int, ...]) -> Array:
    """One axis becomes several of these lengths, of which one may be -1 and is then inferred."""
    axis = normalize_axis_index(axis, x.ndim)
    if not sizes or min(sizes) < -1:
        raise ValueError("there must be a length, and none below -1")
    return x.reshape(
        *x.shape[:axis], *np.empty(x.shape[axis], bool).reshape(sizes).shape, *x.shape[axis + 1 :]
    )


moves_elements(roll, rot90, repeat, moveaxis, swapaxes, unflatten)


def unstack(x: Array, *, axis: int = 0) -> list[Array]:
    """The slices along an axis, without that axis."""
    return [np.asarray(part) for part in np.moveaxis(x, axis, 0)]


@gradient_of(unstack)
def _(grad: Sequence[Array], x: Array, *, axis: int = 0) -> Array:
    return np.stack(grad, axis)


def tensor_split(x: Array, indices_or_sections: int | tuple[int, ...], *, axis: int = 0) -> list[Array]:
    """The slices between these positions of an axis, or so many parts, of which the first may be 1 longer."""
    return list(np.array_split(x, indices_or_sections, axis))


@gradient_of(tensor_split)
def _(grad: Sequence[Array], x: Array, indices_or_sections: int | tuple[int, ...], *, axis: int = 0) -> Array:
    gradient = np.zeros(x.shape, grad[0].dtype)
    for view, part in zip(tensor_split(gradient, indices_or_sections, axis=axis), grad, strict=True):
        view += part
    return gradient


def cartesian_prod(arrays: Sequence[Array]) -> Array:
    """A row for each way to take one element of each vector; the last varies fastest. One vector stays."""
    if not arrays or any(vector.ndim != 1 for vector in arrays):
        raise ValueError("cartesian_prod takes vectors")
    rows = np.stack(np.meshgrid(*arrays, indexing="ij"), -1).reshape(-1, len(arrays))
    return rows if len(arrays) > 1 else arrays[0]


@gradient_of(cartesian_prod)
def _(grad: Array, arrays: Sequence[Array]) -> list[Array]:
    grid = grad.reshape(*map(len, arrays), len(arrays))
    lines = np.meshgrid(*arrays, indexing="ij", sparse=True)
    return [sum_to_shape(grid[..., i], line.shape).ravel() for i, line in enumerate(lines)]
