"""Differences and integrals of sampled values, and geometric progressions."""

import math
from typing import Any

import numpy as np

from opconform.reference._rows import as_rows
from opconform.reference.base import Array, gradient_of
from opconform.reference.reductions import _real


def _shifted(values: Array, weights: list[int]) -> Array:
    """A new first axis of copies: copy k is scaled by weights[k], and moved k places along the last axis."""
    length = values.shape[-1]
    copies = np.zeros((len(weights), *values.shape[:-1], length + len(weights) - 1), values.dtype)
    for k, weight in enumerate(weights):
        copies[k, ..., k : k + length] = weight * values
    return copies


def _unmoved(terms: Array, x: Array, axis: int) -> Array:
    """Puts the last axis back in its place, and leaves extra leading axes alone."""
    return np.moveaxis(terms, -1, axis % x.ndim - x.ndim)


def diff(
    x: Array, prepend: Array | None = None, append: Array | None = None, *, axis: int = -1, n: int = 1
) -> Array:
    """x[i + 1] - x[i] along an axis, `n` times over, after joining `prepend` and `append` to its ends.

    The difference of booleans is whether they differ.
    """
    return np.diff(np.concatenate([part for part in (prepend, x, append) if part is not None], axis), n, axis)


@gradient_of(diff)
def _(grad: Array, x: Array, prepend: Any, append: Any, *, axis: int = -1, n: int = 1) -> tuple[Array, ...]:
    start, after = (0 if part is None else part.shape[axis] for part in (prepend, append))
    end = start + x.shape[axis]
    terms = _shifted(as_rows(grad, axis), [(-1) ** (n - k) * math.comb(n, k) for k in range(n + 1)])
    parts = terms[..., start:end], terms[..., :start], terms[..., end : end + after]
    return tuple(_unmoved(part, x, axis) for part in parts)


def _widths(y: Array, x: Array | None, dx: float, axis: int) -> Any:
    if x is None:
        return dx
    if x.shape not in (y.shape, (y.shape[axis],)) or dx != 1:
        raise ValueError("x must have a point for each sample, and excludes dx")
    return np.diff(_real(x if x.ndim == 1 else as_rows(x, axis)))


def _areas(y: Array, x: Array | None, dx: float, axis: int) -> Array:
    heights = _real(as_rows(y, axis))
    return (heights[..., :-1] + heights[..., 1:]) / 2 * _widths(y, x, dx, axis)


def trapezoid(y: Array, x: Array | None = None, *, dx: float = 1.0, axis: int = -1) -> Array:
    """The sum of (y[i] + y[i + 1]) / 2 * (x[i + 1] - x[i]) along an axis.

    x is a vector or has the shape of y. Without it, the points are `dx` apart.
    """
    return _areas(y, x, dx, axis).sum(-1)


def cumulative_trapezoid(y: Array, x: Array | None = None, *, dx: float = 1.0, axis: int = -1) -> Array:
    """`trapezoid` from the first point to each later one, so the axis is one shorter."""
    return np.moveaxis(_areas(y, x, dx, axis).cumsum(-1), -1, axis)


def _adjoint_of_areas(grad: Array, y: Array, x: Array | None, dx: float, axis: int) -> tuple[Array, Any]:
    heights, length = as_rows(y, axis), y.shape[axis]
    halves = np.broadcast_to(grad / 2, heights[..., 1:].shape)
    of_y = _unmoved(_shifted(halves * _widths(y, x, dx, axis), [1, 1])[..., :length], y, axis)
    if x is None:
        return of_y, None
    of_x = _shifted(halves * np.stack([heights[..., :-1], heights[..., 1:]]), [-1, 1])[..., :length]
    return of_y, of_x if x.ndim == 1 else _unmoved(of_x, x, axis)


@gradient_of(trapezoid)
def _(grad: Array, y: Array, x: Array | None, *, dx: float = 1.0, axis: int = -1) -> tuple[Array, Any]:
    return _adjoint_of_areas(grad[..., None], y, x, dx, axis)


@gradient_of(cumulative_trapezoid)
def _(grad: Array, y: Array, x: Array | None, *, dx: float = 1.0, axis: int = -1) -> tuple[Array, Any]:
    return _adjoint_of_areas(as_rows(grad, axis)[..., ::-1].cumsum(-1)[..., ::-1], y, x, dx, axis)


def logspace(start: float, stop: float, num: int, *, base: float = 10.0, dtype: str = "float32") -> Array:
    """`base` to the powers `linspace(start, stop, num)`. An integer dtype truncates the results."""
    if base <= 0:
        raise ValueError("the base must be positive")
    points = np.longdouble(base) ** np.linspace(np.longdouble(start), np.longdouble(stop), num)
    return points if "float" in dtype else points.astype(dtype)
