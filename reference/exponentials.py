"""Relatives of exp, log and the powers. Integers count as reals."""

import numpy as np

from opconform.reference._elementwise_promotion import real
from opconform.reference._real_operands import ln, reals
from opconform.reference.activations import sigmoid
from opconform.reference.base import Array, gradient_of


def expm1(x: Array) -> Array:
    """exp(x) - 1, accurate near zero."""
    return np.expm1(real(x))


@gradient_of(expm1)
def _(grad: Array, x: Array) -> Array:
    return grad * np.exp(x)


def exp2(x: Array) -> Array:
    """2 to the power x."""
    return np.exp2(real(x))


@gradient_of(exp2)
def _(grad: Array, x: Array) -> Array:
    return grad * exp2(x) * ln(2, x)


def log2(x: Array) -> Array:
    """The logarithm to base 2: -inf at zero, and NaN below."""
    return np.log2(real(x))


@gradient_of(log2)
def _(grad: Array, x: Array) -> Array:
    return grad / x / ln(2, x)


def log10(x: Array) -> Array:
    """The logarithm to base 10: -inf at zero, and NaN below."""
    return np.log10(real(x))


@gradient_of(log10)
def _(grad: Array, x: Array) -> Array:
    return grad / x / ln(10, x)


def logaddexp(x1: Array, x2: Array) -> Array:
    """log(exp(x1) + exp(x2)), without overflow. Two equal infinities give that infinity."""
    return np.logaddexp(*reals(x1, x2))


@gradient_of(logaddexp)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return grad * sigmoid(x1 - x2), grad * sigmoid(x2 - x1)


def logaddexp2(x1: Array, x2: Array) -> Array:
    """log2(2^x1 + 2^x2), without overflow. Two equal infinities give that infinity."""
    return np.logaddexp2(*reals(x1, x2))


@gradient_of(logaddexp2)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    lead = (x1 - x2) * ln(2, grad)
    return grad * sigmoid(lead), grad * sigmoid(-lead)


def rsqrt(x: Array) -> Array:
    """1 / sqrt(x): an infinity of a zero's sign, and NaN below zero."""
    return 1 / np.sqrt(real(x))


@gradient_of(rsqrt)
def _(grad: Array, x: Array) -> Array:
    return -grad / 2 * rsqrt(x) / x


def reciprocal(x: Array) -> Array:
    """1 / x."""
    return 1 / real(x)


@gradient_of(reciprocal)
def _(grad: Array, x: Array) -> Array:
    return -grad / x / x


def _clamped(x: Array, eps: float | None) -> Array:
    return x if eps is None else np.clip(x, eps, 1 - x.dtype.type(eps))


def logit(x: Array, *, eps: float | None = None) -> Array:
    """log(p / (1 - p)), where p is x clamped to [eps, 1 - eps]. Without `eps` it is NaN beyond [0, 1]."""
    p = _clamped(real(x), eps)
    # The logarithms cancel near a half, and 2p - 1 is exact from a quarter up.
    return np.where(p < 0.25, np.log(p) - np.log1p(-p), 2 * np.arctanh(2 * p - 1))


@gradient_of(logit)
def _(grad: Array, x: Array, *, eps: float | None = None) -> Array:
    p = _clamped(x, eps)
    return grad * (p == x) / (p * (1 - p))


def xlogy(x1: Array, x2: Array) -> Array:
    """x1 * log(x2), but 0 where x1 is zero and x2 is not NaN."""
    x1, x2 = reals(x1, x2)
    return np.where((x1 == 0) & ~np.isnan(x2), 0, x1 * np.log(x2))


@gradient_of(xlogy)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    x1, x2 = reals(x1, x2)
    return grad * np.log(x2), grad * x1 / x2
