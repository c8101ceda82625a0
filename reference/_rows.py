"""The elements that make up each result of a reduction, as the rows of an array."""

import numpy as np

from opconform.reference._reductions_axes import Axes, reduced_axes, reduced_count
from opconform.reference.base import Array


def as_rows(x: Array, axis: Axes) -> Array:
    """The kept axes, then one for all that are reduced."""
    axes = reduced_axes(x, axis)
    kept = x.ndim - len(axes)
    moved = np.moveaxis(x, axes, range(kept, x.ndim))
    return moved.reshape((*moved.shape[:kept], reduced_count(x, axis)))


def from_rows(rows: Array, x: Array, axis: Axes) -> Array:
    """The inverse of `as_rows`."""
    axes = reduced_axes(x, axis)
    unfolded = rows.reshape((*rows.shape[:-1], *(x.shape[each] for each in axes)))
    return np.moveaxis(unfolded, range(x.ndim - len(axes), x.ndim), axes)


def result_shape(x: Array, axis: Axes, keepdims: bool) -> tuple[int, ...]:
    axes = reduced_axes(x, axis)
    return tuple(1 if each in axes else n for each, n in enumerate(x.shape) if keepdims or each not in axes)
