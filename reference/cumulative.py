"""Running products and extremes, and sums in the logarithmic domain."""

import numpy as np

from opconform.reference._reductions_axes import Axes, with_kept_axes
from opconform.reference._rows import as_rows, from_rows, result_shape
from opconform.reference.base import Array, gradient_of
from opconform.reference.reductions import _accumulator, _integers, _product_before


def _peak(x: Array, axis: Axes) -> Array:
    """The shift that keeps the exponentials in range."""
    return np.where(np.isfinite(x), x, -np.finfo(x.dtype).max).max(axis, keepdims=True, initial=-np.inf)


def logsumexp(x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """log(sum(exp(x))), which is -inf for no elements."""
    peak = _peak(x, axis)
    result = peak + np.log(np.exp(x - peak).sum(axis, keepdims=True))
    return np.reshape(result, result_shape(x, axis, keepdims))


@gradient_of(logsumexp)
def _(grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    weights = np.exp(x - _peak(x, axis))
    return with_kept_axes(grad, x, axis) * weights / weights.sum(axis, keepdims=True)


def _recurrence(terms: Array, factors: Array) -> Array:
    """r[i] = terms[i] + factors[i - 1] * r[i - 1] along the last axis, solved by doubling the reach."""
    sums, reach = terms.copy(), 1
    while reach < terms.shape[-1]:
        sums[..., reach:] += factors * sums[..., :-reach]
        factors = factors[..., reach:] * factors[..., :-reach]
        reach *= 2
    return sums


def _reverse_recurrence(terms: Array, factors: Array) -> Array:
    """r[i] = terms[i] + factors[i] * r[i + 1]."""
    return _recurrence(terms[..., ::-1], factors[..., ::-1])[..., ::-1]


def logcumsumexp(x: Array, *, axis: int = -1) -> Array:
    """result[i] = log(exp(x[0]) + ... + exp(x[i])) along an axis."""
    return from_rows(np.logaddexp.accumulate(as_rows(x, axis), -1), x, axis)


@gradient_of(logcumsumexp)
def _(grad: Array, x: Array, *, axis: int = -1) -> Array:
    # Weights are taken against the running maximum, since a large result has rounded them away.
    rows, largest = as_rows(x, axis), np.finfo(x.dtype).max
    peaks = np.maximum.accumulate(rows, -1).clip(-largest, largest)
    weights, decay = np.exp(rows - peaks), np.exp(-np.diff(peaks))
    shares = as_rows(grad, axis) / _recurrence(weights, decay)
    return from_rows(weights * _reverse_recurrence(shares, decay), x, axis)


@_integers
def cumulative_prod(x: Array, *, axis: int = -1, integers: str = "int64") -> Array:
    """result[i] = x[0] * ... * x[i] along an axis."""
    return from_rows(as_rows(x, axis).cumprod(-1, _accumulator(x, integers)), x, axis)


@gradient_of(cumulative_prod)
def _(grad: Array, x: Array, *, axis: int = -1, integers: str = "int64") -> Array:
    # Dividing the results by each factor would fail at a zero.
    rows = as_rows(x, axis)
    return from_rows(_product_before(rows) * _reverse_recurrence(as_rows(grad, axis), rows[..., 1:]), x, axis)


def _running(extreme: np.ufunc, x: Array, axis: int) -> tuple[Array, Array]:
    rows = as_rows(x, axis)
    values = extreme.accumulate(rows, -1)
    leads = (rows == values) | (rows != rows)
    positions = np.maximum.accumulate(np.arange(rows.shape[-1], dtype=np.int64) * leads, -1)
    return from_rows(values, x, axis), from_rows(positions, x, axis)


def cummax(x: Array, *, axis: int = -1) -> tuple[Array, Array]:
    """The largest element so far along an axis, or NaN after one, and a position that holds it."""
    return _running(np.maximum, x, axis)


def cummin(x: Array, *, axis: int = -1) -> tuple[Array, Array]:
    """The smallest element so far along an axis, or NaN after one, and a position that holds it."""
    return _running(np.minimum, x, axis)


@gradient_of(cummax)
def _cummax_gradient(grad: tuple[Array, None], x: Array, *, axis: int = -1) -> Array:
    key: list[Array] = list(np.indices(x.shape, sparse=True))
    key[axis] = cummax(x, axis=axis)[1]
    gradient = np.zeros(x.shape, grad[0].dtype)
    np.add.at(gradient, tuple(key), grad[0])
    return gradient


@gradient_of(cummin)
def _(grad: tuple[Array, None], x: Array, *, axis: int = -1) -> Array:
    return _cummax_gradient(grad, -x, axis=axis)
