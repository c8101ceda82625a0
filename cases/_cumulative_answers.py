"""The other right answers of running products and extremes. Scripts quote these functions."""

from typing import Any

import numpy as np

from opconform.reference.base import Array


def widest_exponent_so_far(x: Array, axis: int) -> Array:
    """How many powers of two a partial product can be from 1, in any order of multiplication."""
    exponents = np.log2(np.where(np.isfinite(x) & (x != 0), np.abs(x), 1))
    up, down = (np.maximum(sign * exponents, 0).cumsum(axis) for sign in (1, -1))
    return np.maximum(up, down)


def prefix_out_of_range(actual: Any, eps: float, x: Array, axis: int) -> Any:
    """A parallel scan groups the factors in its own way, so an overflow or underflow in any is allowed."""
    if x.dtype.kind != "f":
        return False
    return (widest_exponent_so_far(x, axis) > (1020 if eps < 1e-10 else 124)) & (
        np.isnan(x).cumsum(axis) == 0
    )


def row_out_of_range(actual: Any, grad: Array, eps: float, x: Array, axis: int) -> Array:
    return prefix_out_of_range(actual, eps, x, axis).any(axis, keepdims=True)


def points_at_running_extreme(actual: Any, eps: float, x: Array, axis: int) -> tuple[bool, Array]:
    values, positions = actual
    inside = (positions >= 0) & (positions <= np.indices(x.shape, sparse=True)[axis])
    found = np.take_along_axis(x, positions * inside, axis)
    return False, inside & ((found == values) | ((found != found) & (values != values)))


def subgradient_of_cummax(actual: Any, grad: Any, eps: float, x: Array, axis: int) -> Array:
    """Elements that tie for the lead may share the cotangents of the results that it lasts for."""
    rows, given, due = (np.moveaxis(array, axis, -1) for array in (x, actual[0], grad[0]))
    lead = np.maximum.accumulate(rows, -1)
    spell = np.cumsum(np.diff(lead, prepend=np.nan) != 0) - 1
    tied = rows == lead
    ties, surplus, size, given_size = (
        np.bincount(spell, each.astype(float).ravel())[spell].reshape(rows.shape)
        for each in (tied, given * tied - due, np.abs(due), np.abs(given))
    )
    rounding = eps * size * (2 + np.sqrt(size))
    return np.moveaxis(
        tied & (ties > 1) & (np.abs(surplus) <= rounding) & (given_size <= size + rounding), -1, axis
    )


def subgradient_of_cummin(actual: Any, grad: Any, eps: float, x: Array, axis: int) -> Array:
    return subgradient_of_cummax(actual, grad, eps, -x, axis)
