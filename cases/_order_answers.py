"""The other right answers of order statistics. Scripts quote these functions."""

from typing import Any

import numpy as np

from opconform.reference.base import Array


def _rows(x: Array, axis: Any) -> Array:
    """A matrix with a row for each result."""
    axes = list(range(x.ndim)) if axis is None else np.ravel(axis).tolist()
    length = int(np.prod([x.shape[each] for each in axes]))
    return np.moveaxis(x, axes, range(x.ndim - len(axes), x.ndim)).reshape(-1, length)


def _by_element(right: Array, x: Array, axis: Any) -> Array:
    return right.reshape(np.sum(x, axis, keepdims=True).shape)


def _fed(gradient: Array, rows: Array, values: Array, shares: Array, eps: Any) -> Array:
    """Whether, in each row, the elements that equal one of its values split the shares that are due to it."""
    holds = rows[:, None, :] == values[:, :, None]
    same = values[:, None, :] == values[:, :, None]
    rounding = 4 * eps * np.abs(shares).sum(1, keepdims=True)
    total, size = ((holds * each[:, None]).sum(2) for each in (gradient, np.abs(gradient)))
    due, due_size = ((same * each[:, None]).sum(2) for each in (shares, np.abs(shares)))
    balanced = ((np.abs(total - due) <= rounding) & (size <= due_size + rounding)).all(1)
    return balanced & (holds.any(1) | (gradient == 0)).all(1) & (holds.sum(2) > 1).any(1)


def _ranks(rows: Array, q: Any) -> Array:
    return np.ravel(q) * np.maximum((rows == rows).sum(1, keepdims=True) - 1, 0)


def _at(rows: Array, places: Array) -> Array:
    return np.take_along_axis(np.sort(rows), places.clip(0, rows.shape[1] - 1).astype(np.int64), 1)


def subgradient_of_quantile(
    actual: Any, grad: Array, eps: float, x: Array, q: Any, axis: Any, interpolation: str, **_: Any
) -> Array:
    ways = (0, -0.5, 0.5) if interpolation == "nearest" else (0,)
    return np.logical_or.reduce(
        [_splits_among_ties(actual[0], grad, eps, x, q, axis, interpolation, way) for way in ways]
    )


def _splits_among_ties(
    gradient: Array, grad: Array, eps: float, x: Array, q: Any, axis: Any, interpolation: str, way: float
) -> Array:
    """`way` moves a rank that is halfway between two places, since conventions round it differently."""
    rows = _rows(x, axis)
    rank, by_row = _ranks(rows, q), np.reshape(grad, (np.size(q), len(rows))).T
    low, high = np.floor(rank), np.ceil(rank)
    nearest = np.rint(rank + way * (rank % 1 == 0.5))
    weights: Any = dict(linear=rank - low, midpoint=0.5, lower=0, higher=1, nearest=nearest - low)
    weight = weights[interpolation]
    values, shares = _at(rows, np.hstack([low, high])), np.hstack([by_row * (1 - weight), by_row * weight])
    rounding = eps + min(eps, 2**-23) * rows.shape[1] * (interpolation == "linear")
    return _by_element(_fed(_rows(gradient, axis), rows, values, shares, rounding), x, axis)


def subgradient_of_median(
    actual: Any, grad: Array, eps: float, x: Array, axis: Any, lower: bool, **_: Any
) -> Array:
    of_lower = subgradient_of_quantile(actual, grad, eps, x, 0.5, axis, "lower")
    return (
        of_lower if lower else of_lower | subgradient_of_quantile(actual, grad, eps, x, 0.5, axis, "midpoint")
    )


def doubtful_ranks(x: Array, q: Any, axis: Any, interpolation: str) -> Array:
    """For each row and quantile, whether rounding q * (n - 1) to float32 may pick other neighbours."""
    rank = _ranks(_rows(x, axis), q)
    to_jump = np.abs(rank % 1 - 0.5 if interpolation == "nearest" else rank - np.rint(rank))
    return (to_jump <= 2**-22 * rank) & (np.ravel(q) * 16 % 1 != 0) & (rank > 0)


def either_neighbour(
    actual: Any, eps: float, x: Array, q: Any, axis: Any, interpolation: str, **_: Any
) -> Array:
    rows = _rows(x, axis)
    rank, got = _ranks(rows, q), actual[0].reshape(np.size(q), len(rows)).T
    low, high = _at(rows, np.floor(rank * (1 - 2**-21))), _at(rows, np.ceil(rank * (1 + 2**-21)))
    between = (low <= got) & (got <= high) & (interpolation != "linear" or np.isinf(high - low))
    # The usual definition of "linear", a + (b - a) * fraction, gives NaN where a is infinite.
    by_formula = np.isnan(got) & np.isinf(_at(rows, np.floor(rank))) & (interpolation == "linear")
    return (by_formula | (between & doubtful_ranks(x, q, axis, interpolation))).T.reshape(actual[0].shape)


def points_at_value(actual: Any, eps: float, x: Array, axis: int, **_: Any) -> tuple[bool, Array]:
    rows, values, positions = _rows(x, axis), actual[0].ravel(), actual[1].ravel()
    inside = (positions >= 0) & (positions < rows.shape[1])
    found = rows[np.arange(len(rows)), positions * inside]
    right = inside & ((found == values) | ((found != found) & (values != values)))
    return False, right.reshape(actual[1].shape)


def subgradient_of_kthvalue(
    actual: Any, grad: Any, eps: float, x: Array, k: int, axis: int, **_: Any
) -> Array:
    rows = _rows(x, axis)
    right = _fed(_rows(actual[0], axis), rows, np.sort(rows)[:, k - 1 : k], grad[0].reshape(-1, 1), eps)
    return _by_element(right, x, axis)


def _is_a_mode(rows: Array, values: Array) -> Array:
    ordered, steps = np.sort(rows), np.arange(rows.shape[1])
    longest = (steps - np.maximum.accumulate(steps * (ordered != np.roll(ordered, 1, 1)), 1)).max(1) + 1
    return (rows == values).sum(1) == longest


def any_mode(actual: Any, eps: float, x: Array, axis: int, **_: Any) -> tuple[Array, Array]:
    frequent = _is_a_mode(_rows(x, axis), actual[0].reshape(-1, 1))
    return frequent.reshape(actual[0].shape), points_at_value(actual, eps, x, axis)[1]


def gradient_of_any_mode(actual: Any, grad: Any, eps: float, x: Array, axis: int, **_: Any) -> Array:
    rows, gradient, due = _rows(x, axis), _rows(actual[0], axis), grad[0].reshape(-1, 1)
    chosen = np.take_along_axis(rows, np.abs(gradient).argmax(1)[:, None], 1)
    alone = ((gradient != 0).sum(1) == 1) & (gradient == due).any(1)
    return _by_element(_is_a_mode(rows, chosen) & (alone | _fed(gradient, rows, chosen, due, eps)), x, axis)
