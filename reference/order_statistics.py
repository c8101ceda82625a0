"""Elements of a given rank, and the most frequent one. A reduced axis must not be empty."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from opconform.reference._reductions_axes import Axes, with_kept_axes
from opconform.reference._rows import as_rows, from_rows, result_shape
from opconform.reference.base import Array, convention, gradient_of

_even = convention(
    "even",
    mean="of an even number of elements, the mean of the middle two; integers give a float32",
    mean_in_float32="the mean of the middle two, after casting any dtype but float64 to float32",
    lower="of an even number of elements, the lower of the middle two",
)
_halves = convention(
    "halves",
    even='halfway between two places, "nearest" takes the even one',
    down='halfway between two places, "nearest" takes the lower',
    up='halfway between two places, "nearest" takes the higher',
)


class _Neighbours(NamedTuple):
    """For each row and each quantile, the two elements that it lies between."""

    rows: Array
    rank: Array
    """Its fractional place in the sorted row."""
    below: Array
    above: Array
    weight: Array
    """That of the element above."""
    is_nan: Array

    def values(self) -> tuple[Array, Array]:
        return np.take_along_axis(self.rows, self.below, -1), np.take_along_axis(self.rows, self.above, -1)


def _filled_rows(x: Array, axis: Axes) -> Array:
    rows = as_rows(x, axis)
    if not rows.shape[-1]:
        raise ValueError("a reduced axis is empty")
    return rows


def _neighbours(
    x: Array, q: Any, axis: Axes, method: str, skip_nan: bool, halves: str = "even"
) -> _Neighbours:
    rows, shares = _filled_rows(x, axis), np.ravel(q)
    if not shares.size or not ((shares >= 0) & (shares <= 1)).all():
        raise ValueError("q must be between 0 and 1")
    count = (rows == rows).sum(-1, keepdims=True)
    rank = shares.astype(np.result_type(x, np.float64)) * np.maximum(count - 1, 0)
    low, high = np.floor(rank), np.ceil(rank)
    nearest = dict(even=np.rint(rank), down=np.ceil(rank - 0.5), up=np.floor(rank + 0.5))[halves]
    places = dict(linear=rank, midpoint=(low + high) / 2, lower=low, higher=high, nearest=nearest)
    if method not in places:
        raise ValueError(f"unknown interpolation {method!r}")
    place, order = places[method], np.argsort(rows, -1, kind="stable")
    below, above = (np.take_along_axis(order, way(place).astype(np.int64), -1) for way in (np.floor, np.ceil))
    return _Neighbours(rows, rank, below, above, place % 1, count < (1 if skip_nan else rows.shape[-1]))


def _as_result(by_row: Array, x: Array, q: Any, axis: Axes, keepdims: bool) -> Array:
    return np.moveaxis(by_row, -1, 0).reshape((*np.shape(q), *result_shape(x, axis, keepdims)))


def _quantile(x: Array, q: Any, axis: Axes, keepdims: bool, method: str, **rules: Any) -> Array:
    near = _neighbours(x, q, axis, method, **rules)
    low, high = near.values()
    if method in ("linear", "midpoint"):
        low = np.where(low == high, low, (1 - near.weight) * low + near.weight * high)
    return _as_result(np.where(near.is_nan, np.nan, low) if near.is_nan.any() else low, x, q, axis, keepdims)


def _quantile_gradient(
    grad: Array,
    x: Array,
    q: Any,
    *,
    axis: Axes,
    interpolation: str,
    skip_nan: bool,
    halves: str = "even",
    **_: Any,
) -> Array:
    near = _neighbours(x, q, axis, interpolation, skip_nan, halves)
    by_row = np.moveaxis(np.reshape(grad, (np.size(q), *near.rows.shape[:-1])), 0, -1)
    row = np.indices(by_row.shape, sparse=True)[:-1]
    gradient = np.zeros(near.rows.shape, by_row.dtype)
    np.add.at(gradient, (*row, near.below), by_row * (1 - near.weight))
    np.add.at(gradient, (*row, near.above), by_row * near.weight)
    return from_rows(gradient, x, axis)


def _floating(x: Array) -> Array:
    return x if x.dtype.kind == "f" else x.astype(np.longdouble)


@_halves
def quantile(
    x: Array,
    q: float | Sequence[float],
    *,
    axis: Axes = None,
    keepdims: bool = False,
    interpolation: str = "linear",
    halves: str = "even",
) -> Array:
    """The value at place q * (n - 1) of the sorted elements, or NaN if there is one.

    Between two places, `interpolation` is "linear", "midpoint", "lower", "higher" or "nearest".
    A sequence of q adds a first axis.
    """
    return _quantile(_floating(x), q, axis, keepdims, interpolation, skip_nan=False, halves=halves)


@_halves
def nanquantile(
    x: Array,
    q: float | Sequence[float],
    *,
    axis: Axes = None,
    keepdims: bool = False,
    interpolation: str = "linear",
    halves: str = "even",
) -> Array:
    """`quantile` of the elements that are not NaN, or NaN if there are none."""
    return _quantile(_floating(x), q, axis, keepdims, interpolation, skip_nan=True, halves=halves)


gradient_of(quantile)(partial(_quantile_gradient, skip_nan=False))
gradient_of(nanquantile)(partial(_quantile_gradient, skip_nan=True))


def _middle(lower: bool, even: str) -> str:
    return "lower" if lower or even == "lower" else "midpoint"


def _median(x: Array, axis: Axes, keepdims: bool, lower: bool, even: str, skip_nan: bool) -> Array:
    if _middle(lower, even) == "midpoint" and x.dtype.kind != "f":
        x = _floating(x.astype(np.float32).astype(np.float64) if even == "mean_in_float32" else x)
    return _quantile(x, 0.5, axis, keepdims, _middle(lower, even), skip_nan=skip_nan)


@_even
def median(
    x: Array, *, axis: Axes = None, keepdims: bool = False, lower: bool = False, even: str = "mean"
) -> Array:
    """The middle element, or NaN if there is one. `lower` asks for the lower of two under any convention."""
    return _median(x, axis, keepdims, lower, even, skip_nan=False)


@_even
def nanmedian(
    x: Array, *, axis: Axes = None, keepdims: bool = False, lower: bool = False, even: str = "mean"
) -> Array:
    """`median` of the elements that are not NaN, or NaN if there are none."""
    return _median(x, axis, keepdims, lower, even, skip_nan=True)


def _median_gradient(grad: Array, x: Array, *, lower: bool, even: str = "mean", **options: Any) -> Array:
    return _quantile_gradient(grad, x, 0.5, interpolation=_middle(lower, even), **options)


gradient_of(median)(partial(_median_gradient, skip_nan=False))
gradient_of(nanmedian)(partial(_median_gradient, skip_nan=True))


def _picked(x: Array, positions: Array, axis: int, keepdims: bool) -> tuple[Array, Array]:
    shape = result_shape(x, axis, keepdims)
    values = np.take_along_axis(as_rows(x, axis), positions, -1)
    return values.reshape(shape), positions.astype(np.int64).reshape(shape)


def _put_back(grad: Array, positions: Array, x: Array, axis: int) -> Array:
    gradient = np.zeros(x.shape, grad.dtype)
    np.put_along_axis(gradient, with_kept_axes(positions, x, axis), with_kept_axes(grad, x, axis), axis)
    return gradient


def kthvalue(x: Array, *, k: int, axis: int = -1, keepdims: bool = False) -> tuple[Array, Array]:
    """The k-th smallest element along an axis, counting from 1, and its position. NaN is the largest."""
    order = np.argsort(as_rows(x, axis), -1, kind="stable")
    if not 1 <= k <= x.shape[axis]:
        raise ValueError(f"there is no element {k} of {x.shape[axis]}")
    return _picked(x, order[..., k - 1 : k], axis, keepdims)


@gradient_of(kthvalue)
def _(grad: tuple[Array, None], x: Array, *, k: int, axis: int = -1, keepdims: bool = False) -> Array:
    return _put_back(grad[0], kthvalue(x, k=k, axis=axis)[1], x, axis)


def mode(x: Array, *, axis: int = -1, keepdims: bool = False) -> tuple[Array, Array]:
    """A most frequent value along an axis, here the smallest, and a position that holds it."""
    rows = _filled_rows(x, axis)
    order, steps = np.argsort(rows, -1, kind="stable"), np.arange(rows.shape[-1])
    ordered = np.take_along_axis(rows, order, -1)
    run_start = np.maximum.accumulate(steps * (ordered != np.roll(ordered, 1, -1)), -1)
    end_of_longest = np.argmax(steps - run_start, -1, keepdims=True)
    return _picked(x, np.take_along_axis(order, end_of_longest, -1), axis, keepdims)


@gradient_of(mode)
def _(grad: tuple[Array, None], x: Array, *, axis: int = -1, keepdims: bool = False) -> Array:
    return _put_back(grad[0], mode(x, axis=axis)[1], x, axis)
