"""Selection that skips NaN, divisibility, and small fused formulas. Operands broadcast."""

import numpy as np

from opconform.reference.base import Array, gradient_of


def positive(x: Array) -> Array:
    """+x, which is x, in the sign of a zero too."""
    return np.positive(x)


@gradient_of(positive)
def _(grad: Array, x: Array) -> Array:
    return grad


def heaviside(x1: Array, x2: Array) -> Array:
    """0 where x1 is negative, x2 where it is zero, and 1 where it is positive. NaN stays NaN."""
    return np.where(x1 == 0, x2, np.maximum(np.sign(x1), 0))


@gradient_of(heaviside)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return grad * 0, grad * (x1 == 0)


def fmax(x1: Array, x2: Array) -> Array:
    """The greater operand, or the other if one is NaN."""
    return np.fmax(x1, x2)


def fmin(x1: Array, x2: Array) -> Array:
    """The lesser operand, or the other if one is NaN."""
    return np.fmin(x1, x2)


def _to_chosen(grad: Array, result: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    share = grad * np.where(x1 == x2, 0.5, 1)
    return share * (x1 == result), share * (x2 == result)


@gradient_of(fmax)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return _to_chosen(grad, fmax(x1, x2), x1, x2)


@gradient_of(fmin)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return _to_chosen(grad, fmin(x1, x2), x1, x2)


def gcd(x1: Array, x2: Array) -> Array:
    """The greatest common divisor, which is never negative, and 0 for two zeros."""
    return np.gcd(x1, x2)


def lcm(x1: Array, x2: Array) -> Array:
    """The least common multiple, which is never negative, and 0 if either is zero."""
    return np.lcm(x1, x2)


def lerp(start: Array, end: Array, weight: Array) -> Array:
    """start + weight * (end - start). The weight may be a Python number, and outside [0, 1]."""
    return start + weight * (end - start)


@gradient_of(lerp)
def _(grad: Array, start: Array, end: Array, weight: Array) -> tuple[Array, Array, Array]:
    return grad * (1 - weight), grad * weight, grad * (end - start)


def addcmul(x: Array, x1: Array, x2: Array, *, value: float = 1) -> Array:
    """x + value * x1 * x2."""
    return x + value * x1 * x2


@gradient_of(addcmul)
def _(grad: Array, x: Array, x1: Array, x2: Array, *, value: float = 1) -> tuple[Array, Array, Array]:
    return grad, grad * value * x2, grad * value * x1
