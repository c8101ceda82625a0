"""Reductions and running sums. `axis=None` reduces every axis."""

import numpy as np

from opconform.reference._reductions_axes import Axes, reduced_axes, reduced_count, with_kept_axes
from opconform.reference.base import Array, convention, gradient_of

_ties = convention(
    "ties",
    shared="tied extremes share the cotangent, which gives a subgradient",
    each="every tied extreme gets the whole cotangent",
)
_integers = convention(
    "integers",
    int64="integers and booleans accumulate in int64",
    kept="integers accumulate in their own dtype, and booleans in int64",
    int32_widened="int32 and booleans accumulate in int64, and other integers in their own dtype",
)
_halves = convention(
    "halves", kept="the result has the input's dtype", float32="half-precision input gives a float32 result"
)
_uint8 = convention("uint8", bool="the result is boolean", kept="uint8 input gives a uint8 result")


@_ties
def max(x: Array, *, axis: Axes = None, keepdims: bool = False, ties: str = "shared") -> Array:
    """The largest element, or NaN if there is one. A reduced axis must not be empty."""
    return x.max(axis, keepdims=keepdims)


@_ties
def min(x: Array, *, axis: Axes = None, keepdims: bool = False, ties: str = "shared") -> Array:
    """The smallest element, or NaN if there is one. A reduced axis must not be empty."""
    return x.min(axis, keepdims=keepdims)


def amax(x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The same as `max`. PyTorch and Paddle have separate kernels for it."""
    return max(x, axis=axis, keepdims=keepdims)


def amin(x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The same as `min`. PyTorch and Paddle have separate kernels for it."""
    return min(x, axis=axis, keepdims=keepdims)


@gradient_of(max, amax)
def _max_gradient(
    grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False, ties: str = "shared"
) -> Array:
    chosen = x == x.max(axis, keepdims=True)
    sharers = chosen.sum(axis, keepdims=True) if ties == "shared" else 1
    return with_kept_axes(grad, x, axis) * chosen / sharers


@gradient_of(min, amin)
def _(grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False, ties: str = "shared") -> Array:
    return _max_gradient(grad, -x, axis=axis, ties=ties)


def argmax(x: Array, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The position of a largest element, or of a NaN; without an axis, in the flattened array."""
    return np.asarray(np.argmax(x, axis, keepdims=keepdims), np.int64)


def argmin(x: Array, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The position of a smallest element, or of a NaN; without an axis, in the flattened array."""
    return np.asarray(np.argmin(x, axis, keepdims=keepdims), np.int64)


def _accumulator(x: Array, integers: str) -> np.dtype[np.generic]:
    widened = integers == "int64" or (integers == "int32_widened" and x.dtype == np.int32)
    return np.dtype(np.int64) if x.dtype == bool or (widened and x.dtype.kind in "iu") else x.dtype


@_integers
def sum(x: Array, *, axis: Axes = None, keepdims: bool = False, integers: str = "int64") -> Array:
    """The sum, which is 0 for no elements."""
    return x.sum(axis, _accumulator(x, integers), keepdims=keepdims)


@gradient_of(sum)
def _(grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False, integers: str = "int64") -> Array:
    return np.broadcast_to(with_kept_axes(grad, x, axis), x.shape)


@_integers
@convention("scalar", kept="0-d input gives a 0-d result", vector="0-d input gives a vector of one element")
def cumulative_sum(x: Array, *, axis: int = -1, integers: str = "int64", scalar: str = "kept") -> Array:
    """result[i] = x[0] + ... + x[i] along an axis. A 0-d array counts as one element."""
    sums = np.atleast_1d(x).cumsum(axis, _accumulator(x, integers))
    return sums.reshape(x.shape) if scalar == "kept" else sums


@gradient_of(cumulative_sum)
def _(grad: Array, x: Array, *, axis: int = -1, **_: str) -> Array:
    return np.flip(np.flip(np.atleast_1d(grad), axis).cumsum(axis), axis).reshape(x.shape)


@_integers
def prod(x: Array, *, axis: Axes = None, keepdims: bool = False, integers: str = "int64") -> Array:
    """The product, which is 1 for no elements."""
    return x.prod(axis, _accumulator(x, integers), keepdims=keepdims)


def _product_before(rows: Array) -> Array:
    products = np.ones_like(rows)
    products[..., 1:] = rows[..., :-1].cumprod(-1)
    return products


@gradient_of(prod)
def _(grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False, integers: str = "int64") -> Array:
    axes = reduced_axes(x, axis)
    last = tuple(range(x.ndim - len(axes), x.ndim))
    moved = np.moveaxis(x, axes, last)
    rows = moved.reshape(*moved.shape[: x.ndim - len(axes)], reduced_count(x, axis))
    # Dividing the product by each factor would fail at a zero.
    others = _product_before(rows) * _product_before(rows[..., ::-1])[..., ::-1]
    return with_kept_axes(grad, x, axis) * np.moveaxis(others.reshape(moved.shape), last, axes)


def _real(x: Array) -> Array:
    return x if x.dtype.kind == "f" else x.astype(np.float64)


@_halves
@convention(
    "integers",
    float="the mean of integers is a float32",
    truncated="the mean of integers keeps their dtype, and is cast back to it",
)
def mean(
    x: Array, *, axis: Axes = None, keepdims: bool = False, integers: str = "float", halves: str = "kept"
) -> Array:
    """The sum divided by the number of elements, which is NaN for none."""
    count = reduced_count(x, axis)
    if integers == "truncated" and x.dtype == bool:
        return np.asarray(x.any(axis, keepdims=keepdims))
    if integers == "truncated" and x.dtype.kind != "f":
        total = x.astype(object).sum(axis, keepdims=keepdims)  # Python's integers do not overflow
        size = abs(total) // (count or 1)
        return np.asarray(size - 2 * size * (total < 0)).astype(x.dtype)
    return _real(x).sum(axis, keepdims=keepdims) / count


@gradient_of(mean)
def _(grad: Array, x: Array, *, axis: Axes = None, **_: object) -> Array:
    return np.broadcast_to(with_kept_axes(grad, x, axis), x.shape) / reduced_count(x, axis)


def _deviations(x: Array, axis: Axes) -> Array:
    rough = _real(x) - mean(x, axis=axis, keepdims=True)
    return rough - mean(rough, axis=axis, keepdims=True)  # takes out the first mean's rounding error


def _degrees_of_freedom(x: Array, axis: Axes, correction: float) -> float:
    return float(np.maximum(reduced_count(x, axis) - correction, 0))


@_halves
def var(
    x: Array, *, axis: Axes = None, correction: float = 0, keepdims: bool = False, halves: str = "kept"
) -> Array:
    """sum((x - mean(x))^2) / max(n - correction, 0)."""
    squares = np.square(_deviations(x, axis)).sum(axis, keepdims=keepdims)
    return squares / _degrees_of_freedom(x, axis, correction)


@gradient_of(var)
def _var_gradient(grad: Array, x: Array, *, axis: Axes = None, correction: float = 0, **_: object) -> Array:
    return with_kept_axes(grad, x, axis) * 2 * _deviations(x, axis) / _degrees_of_freedom(x, axis, correction)


@_halves
def std(
    x: Array, *, axis: Axes = None, correction: float = 0, keepdims: bool = False, halves: str = "kept"
) -> Array:
    """The square root of `var`. It has no gradient where it is 0."""
    return np.sqrt(var(x, axis=axis, correction=correction, keepdims=keepdims))


@gradient_of(std)
def _(grad: Array, x: Array, *, axis: Axes = None, correction: float = 0, **_: object) -> Array:
    root = std(x, axis=axis, correction=correction).reshape(np.shape(grad))
    return _var_gradient(grad / (2 * root), x, axis=axis, correction=correction)


def vector_norm(x: Array, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    """sum(|x|^ord)^(1/ord). Order inf is max|x|, -inf is min|x|, and 0 counts what is not zero.

    An infinite or negative order needs at least one element.
    """
    sizes = np.abs(_real(x))
    if ord == 0:
        return (sizes != 0).sum(axis, sizes.dtype, keepdims=keepdims)
    if np.isinf(ord):
        return (max if ord > 0 else min)(sizes, axis=axis, keepdims=keepdims)
    leading = sizes.max(axis, keepdims=keepdims, initial=0) if ord > 0 else sizes.min(axis, keepdims=keepdims)
    unit = np.where(np.isfinite(leading) & (leading > 0), leading, 1)  # keeps the powers in range
    powers = (sizes / with_kept_axes(unit, x, axis)) ** ord
    return unit * powers.sum(axis, keepdims=keepdims) ** (1 / sizes.dtype.type(ord))


@gradient_of(vector_norm)
def _(grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False, ord: float = 2) -> Array:
    if np.isinf(ord):
        return np.sign(x) * _max_gradient(grad, np.abs(x) * np.sign(ord), axis=axis)
    ratios = np.abs(x) / vector_norm(x, axis=axis, keepdims=True, ord=ord)
    slopes = np.sign(x) * ratios ** (ord - 1) if ord else np.zeros_like(x)
    return with_kept_axes(grad, x, axis) * slopes


def _truth(result: Array, x: Array, uint8: str) -> Array:
    return result.astype(np.uint8) if uint8 == "kept" and x.dtype == np.uint8 else result


@_uint8
def any(x: Array, *, axis: Axes = None, keepdims: bool = False, uint8: str = "bool") -> Array:
    """Whether some element is not zero. NaN is not zero."""
    return _truth(np.asarray(x.any(axis, keepdims=keepdims)), x, uint8)


@_uint8
def all(x: Array, *, axis: Axes = None, keepdims: bool = False, uint8: str = "bool") -> Array:
    """Whether no element is zero. NaN is not zero."""
    return _truth(np.asarray(x.all(axis, keepdims=keepdims)), x, uint8)
