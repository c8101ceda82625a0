"""Determinants, powers, norms and ranks. Leading axes hold a batch."""

import math

import numpy as np

from opconform.reference._matrices import (
    finite,
    not_finite,
    require_square,
    singular_values,
    transposed,
    unless_spoilt,
    with_singular_values,
)
from opconform.reference.base import Array, gradient_of
from opconform.reference.linalg import inv

_TAYLOR_TERMS = 20
_SPECTRAL = ("nuc", 2, -2)


def det(x: Array) -> Array:
    """The determinant. It is NaN for a matrix that is not finite."""
    # NumPy goes through the logarithm, which would lose digits of a determinant far from 1.
    _, exponents = np.frexp(np.abs(finite(x)).max(-1, initial=0))
    scaled = np.linalg.det(np.ldexp(finite(x), -exponents[..., None]))
    return unless_spoilt(np.ldexp(scaled, exponents.sum(-1)), x)


@gradient_of(det)
def _(grad: Array, x: Array) -> Array:
    """The cofactors, in a form that holds for singular matrices too."""
    left, values, right = np.linalg.svd(finite(x))
    others = np.where(np.eye(x.shape[-1]), 1, values[..., None, :]).prod(-1)
    factor = grad * np.sign(np.linalg.det(left @ right))
    return left * (factor[..., None] * others)[..., None, :] @ right


def slogdet(x: Array) -> tuple[Array, Array]:
    """The sign of the determinant and the logarithm of its size: 0 and -inf for a singular matrix."""
    sign, logarithm = np.linalg.slogdet(finite(x))
    return unless_spoilt(sign, x), unless_spoilt(logarithm, x)


@gradient_of(slogdet)
def _(grad: tuple[Array, Array], x: Array) -> Array:
    singular = slogdet(x)[0] == 0
    return grad[1][..., None, None] * transposed(inv(np.where(singular[..., None, None], np.nan, x)))


def matrix_power(x: Array, n: int) -> Array:
    """The product of n copies of a square matrix, or for a negative n, of its inverse."""
    require_square(x)
    if n < 0 and x.dtype.kind != "f":
        raise ValueError("an integer matrix has no negative powers")
    return np.array(np.linalg.matrix_power(inv(x) if n < 0 else x, abs(n)))


@gradient_of(matrix_power)
def _(grad: Array, x: Array, n: int) -> Array:
    base = transposed(inv(x) if n < 0 else x)
    total, last = 0 * grad, grad
    for _ in range(abs(n)):
        total, last = base @ total + last, last @ base
    return -base @ total @ base if n < 0 else total


def _exponential(x: Array, direction: Array | None = None) -> Array:
    """exp(x), or its derivative in a direction: Taylor's series for a small x / 2^k, squared k times."""
    require_square(x)
    x, spoilt = finite(x), not_finite(x)
    halvings = np.maximum(np.frexp(np.abs(x).sum(-1, keepdims=True).max(-2, keepdims=True, initial=0))[1], 0)
    small = np.ldexp(x, -halvings)
    step = None if direction is None else np.ldexp(direction, -halvings)
    value = identity = np.eye(x.shape[-1], dtype=x.dtype)
    slope = np.zeros_like(x)
    for k in range(_TAYLOR_TERMS, 0, -1):
        if step is not None:
            slope = (step @ value + small @ slope) / k
        value = identity + small @ value / k
    for k in range(halvings.max(initial=0)):
        if step is not None:
            slope = np.where(k < halvings, slope @ value + value @ slope, slope)
        value = np.where(k < halvings, value @ value, value)
    return np.where(spoilt, np.nan, value if step is None else slope)


def matrix_exp(x: Array) -> Array:
    """I + x + x @ x / 2! + x @ x @ x / 3! + ... It is NaN for a matrix that is not finite."""
    return _exponential(x)


@gradient_of(matrix_exp)
def _(grad: Array, x: Array) -> Array:
    return _exponential(transposed(x), grad)


def _candidates(x: Array, ord: float | str) -> Array:
    """The numbers of which the norm is the largest, or for a negative order the smallest."""
    if ord in (2, -2):
        return singular_values(x)
    if ord not in (1, -1, math.inf, -math.inf):
        raise ValueError(f"there is no matrix norm of order {ord}")
    return np.abs(x).sum(-2 if ord in (1, -1) else -1)


def _norm(x: Array, ord: float | str) -> Array:
    if ord == "fro":
        return np.sqrt(np.square(x.astype(np.longdouble)).sum((-2, -1))).astype(x.dtype)
    if ord == "nuc":
        return singular_values(x).sum(-1)
    return _candidates(x, ord).max(-1, initial=0) if float(ord) > 0 else _candidates(x, ord).min(-1)


def _norm_slope(x: Array, ord: float | str) -> Array:
    if ord == "fro":
        return x / _norm(x, ord)[..., None, None]
    if ord == "nuc":
        return with_singular_values(np.ones(min(x.shape[-2:])), x)
    candidates = _candidates(x, ord)
    chosen = candidates == _norm(x, ord)[..., None]
    shares = chosen / chosen.sum(-1, keepdims=True)
    if ord in _SPECTRAL:
        return with_singular_values(shares, x)
    return np.sign(x) * np.expand_dims(shares, -2 if ord in (1, -1) else -1)


def matrix_norm(
    x: Array, *, ord: float | str = "fro", axis: tuple[int, int] = (-2, -1), keepdims: bool = False
) -> Array:
    """The norm of the matrices whose rows and columns lie along the two axes.

    "fro" is the root of the sum of squares, and "nuc" the sum of the singular values. 1, inf and 2 are the
    largest column sum, row sum and singular value, and their negatives the smallest.
    """
    norms = np.asarray(_norm(np.moveaxis(x, axis, (-2, -1)), ord))
    return np.expand_dims(norms, axis) if keepdims else norms


@gradient_of(matrix_norm)
def _(
    grad: Array,
    x: Array,
    *,
    ord: float | str = "fro",
    axis: tuple[int, int] = (-2, -1),
    keepdims: bool = False,
) -> Array:
    slope = np.moveaxis(_norm_slope(np.moveaxis(x, axis, (-2, -1)), ord), (-2, -1), axis)
    return slope * (grad if keepdims else np.expand_dims(grad, axis))


def cond(x: Array, *, p: float | str = 2) -> Array:
    """The `matrix_norm` of order p of x, times that of its inverse. For 2 and -2, x need not be square."""
    if p in (2, -2):
        return np.asarray(_norm(x, p) / _norm(x, -float(p)))
    return np.asarray(_norm(x, p) * _norm(inv(x), p))


@gradient_of(cond)
def _(grad: Array, x: Array, *, p: float | str = 2) -> Array:
    def relative_slope(matrices: Array, ord: float | str) -> Array:
        return _norm_slope(matrices, ord) / _norm(matrices, ord)[..., None, None]

    if p in (2, -2):
        by_inverse = relative_slope(x, -float(p))
    else:
        inverse = inv(x)
        by_inverse = transposed(inverse) @ relative_slope(inverse, p) @ transposed(inverse)
    return (grad * cond(x, p=p))[..., None, None] * (relative_slope(x, p) - by_inverse)


def _rank_threshold(x: Array, largest: Array, atol: float | None, rtol: float | None) -> Array:
    default = 0 if atol else max(x.shape[-2:]) * 2.0**-52
    return np.maximum(atol or 0, (default if rtol is None else rtol) * largest)


def matrix_rank(
    x: Array, *, atol: float | None = None, rtol: float | None = None, hermitian: bool = False
) -> Array:
    """How many singular values are above both `atol`, and `rtol` times the largest.

    Without either, `rtol` is eps times the longer side. `hermitian` promises that x is symmetric.
    """
    values = singular_values(x)
    return np.asarray((values > _rank_threshold(x, values[..., :1], atol, rtol)).sum(-1))
