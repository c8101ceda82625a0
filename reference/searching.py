"""Ops that look values up. NaN equals nothing, and the two zeros are equal."""

import math

import numpy as np

from opconform.reference.base import Array, Index, convention

_inverse = convention(
    "inverse", shaped="without an axis, the inverse has the shape of x", flat="the inverse is always a vector"
)


@convention(
    "infinity", ordered="+inf equals +inf", last="a value of +inf goes after all of x1, on either side"
)
def searchsorted(
    x1: Array, x2: Array, *, side: str = "left", sorter: Index | None = None, infinity: str = "ordered"
) -> Array:
    """For each of x2, how many of the ascending x1 are below it, or for side "right", not above it.

    If x1 has several axes, each row along the last serves the same row of x2. `sorter` holds the
    positions that put x1 in order. NaN is larger than every number.
    """
    if side not in ("left", "right") or not x1.ndim or (x1.ndim > 1 and x1.shape[:-1] != x2.shape[:-1]):
        raise ValueError("the side must be left or right, and the leading axes must match")
    rows = x1 if sorter is None else np.take_along_axis(x1, sorter, -1)
    if rows.shape != x1.shape or (rows[..., 1:] < rows[..., :-1]).any():
        raise ValueError("x1 must be in ascending order")
    if infinity == "last":
        return np.where(x2 == np.inf, x1.shape[-1], searchsorted(rows, x2, side=side))
    if x1.ndim == 1:
        return np.asarray(np.searchsorted(rows, x2, "left" if side == "left" else "right"), np.int64)
    # In a stable sort of both together, whichever comes first wins the ties.
    start = 0 if side == "left" else x1.shape[-1]
    order = np.argsort(np.concatenate([x2, rows] if side == "left" else [rows, x2], -1), -1, kind="stable")
    passed = np.cumsum((order < start) | (order >= start + x2.shape[-1]), -1, np.int64)
    return np.take_along_axis(passed, np.argsort(order, -1)[..., start : start + x2.shape[-1]], -1)


def _slices(x: Array, axis: int | None) -> Array:
    """A row for each element, or for each slice along the axis."""
    moved = x.ravel() if axis is None else np.moveaxis(x, axis, 0)
    return moved.reshape(len(moved), math.prod(moved.shape[1:]))


def _runs(
    x: Array, order: Array, axis: int | None, with_inverse: bool, with_counts: bool, inverse: str
) -> Array | tuple[Array, ...]:
    rows = _slices(x, axis)[order]
    starts = np.ones(len(rows), bool)
    starts[1:] = (rows[1:] != rows[:-1]).any(1)
    run = np.empty(len(rows), np.int64)
    run[order] = starts.cumsum() - 1
    positions = run.reshape(x.shape) if axis is None and inverse == "shaped" else run
    values, extras = (
        x.take(order[starts], axis),
        [positions] * with_inverse + [np.bincount(run)] * with_counts,
    )
    return (values, *extras) if extras else values


@_inverse
@convention(
    "order",
    row_major="slices compare element by element, in row-major order",
    swapped="slices compare in the order that they have once the axis is swapped with the first",
)
def unique(
    x: Array,
    *,
    axis: int | None = None,
    return_inverse: bool = False,
    return_counts: bool = False,
    inverse: str = "shaped",
    order: str = "row_major",
) -> Array | tuple[Array, ...]:
    """The distinct elements, or slices along an axis, in ascending order; slices compare like words.

    Then, if asked for, where in that result each of the input's went, and how many each stands for.
    """
    rows = _slices(x.swapaxes(0, axis), 0) if order == "swapped" and axis else _slices(x, axis)
    ascending = np.lexsort(rows.T[::-1]) if rows.size else np.arange(len(rows))
    return _runs(x, ascending, axis, return_inverse, return_counts, inverse)


@_inverse
def unique_consecutive(
    x: Array,
    *,
    axis: int | None = None,
    return_inverse: bool = False,
    return_counts: bool = False,
    inverse: str = "shaped",
) -> Array | tuple[Array, ...]:
    """Like `unique`, but nothing is sorted: only equal neighbours merge."""
    return _runs(x, np.arange(len(_slices(x, axis))), axis, return_inverse, return_counts, inverse)


def isin(x1: Array, x2: Array, *, invert: bool = False, assume_unique: bool = False) -> Array:
    """Whether each of x1 equals some element of x2, or with `invert`, none.

    `assume_unique` promises that neither array repeats a value.
    """
    if assume_unique and any(np.unique(x, equal_nan=False).size < x.size for x in (x1, x2)):
        raise ValueError("a value is repeated")
    return np.asarray(np.isin(x1, x2, invert=invert, kind="sort"))
