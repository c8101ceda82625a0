"""Circular and hyperbolic functions and their inverses. Integers count as reals."""

import math

import numpy as np

from opconform.reference._elementwise_promotion import real
from opconform.reference._real_operands import cos_pi, pi, reals, sin_pi
from opconform.reference.base import Array, convention, gradient_of


def sin(x: Array) -> Array:
    """The sine."""
    return np.sin(real(x))


@gradient_of(sin)
def _(grad: Array, x: Array) -> Array:
    return grad * cos(x)


def cos(x: Array) -> Array:
    """The cosine."""
    return np.cos(real(x))


@gradient_of(cos)
def _(grad: Array, x: Array) -> Array:
    return -grad * sin(x)


def tan(x: Array) -> Array:
    """The tangent."""
    return np.tan(real(x))


@gradient_of(tan)
def _(grad: Array, x: Array) -> Array:
    return grad / cos(x) ** 2


def asin(x: Array) -> Array:
    """The angle in [-pi/2, pi/2] whose sine is x, or NaN beyond [-1, 1]."""
    return np.arcsin(real(x))


@gradient_of(asin)
def _(grad: Array, x: Array) -> Array:
    return grad / np.sqrt((1 - x) * (1 + x))


def acos(x: Array) -> Array:
    """The angle in [0, pi] whose cosine is x, or NaN beyond [-1, 1]."""
    return np.arccos(real(x))


@gradient_of(acos)
def _(grad: Array, x: Array) -> Array:
    return -grad / np.sqrt((1 - x) * (1 + x))


def atan(x: Array) -> Array:
    """The angle in [-pi/2, pi/2] whose tangent is x."""
    return np.arctan(real(x))


@gradient_of(atan)
def _(grad: Array, x: Array) -> Array:
    return grad / (1 + x * x)


@convention("integers", float32="Integers give float32.", float64="Integers give float64.")
def atan2(x1: Array, x2: Array, *, integers: str = "float32") -> Array:
    """The angle in [-pi, pi] of the point (x2, x1), with the special cases of C's `atan2`."""
    return np.arctan2(*reals(x1 * 1.0, x2 * 1.0) if integers == "float64" else reals(x1, x2))


@gradient_of(atan2)
def _(grad: Array, x1: Array, x2: Array, **_: str) -> tuple[Array, Array]:
    length = hypot(x1, x2)
    return grad * (x2 / length) / length, -grad * (x1 / length) / length


def hypot(x1: Array, x2: Array) -> Array:
    """sqrt(x1^2 + x2^2), without overflow in the squares. It is infinite if either is, even beside NaN."""
    return np.hypot(*reals(x1, x2))


@gradient_of(hypot)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    length = hypot(x1, x2)
    return grad * (x1 / length), grad * (x2 / length)


def deg2rad(x: Array) -> Array:
    """x * pi / 180."""
    x = real(x)
    return x * (pi(x) / 180)


@gradient_of(deg2rad)
def _(grad: Array, x: Array) -> Array:
    return deg2rad(grad)


def rad2deg(x: Array) -> Array:
    """x * 180 / pi."""
    x = real(x)
    return x * (180 / pi(x))


@gradient_of(rad2deg)
def _(grad: Array, x: Array) -> Array:
    return rad2deg(grad)


def sinc(x: Array) -> Array:
    """sin(pi * x) / (pi * x), and 1 at zero."""
    x = real(x)
    return np.where(x == 0, 1, sin_pi(x) / (pi(x) * x))


@gradient_of(sinc)
def _(grad: Array, x: Array) -> Array:
    # The two terms of the closed form cancel near zero, where the Taylor series takes over.
    near = np.abs(x) < 0.25
    angle = pi(x) * np.where(near, x, 0)
    series = np.zeros_like(angle)
    for k in range(10, 0, -1):
        series = series * -(angle**2) + x.dtype.type(2 * k) / x.dtype.type(math.factorial(2 * k + 1))
    return grad * np.where(near, -pi(x) * angle * series, (cos_pi(x) - sinc(x)) / x)


def sinh(x: Array) -> Array:
    """The hyperbolic sine."""
    return np.sinh(real(x))


@gradient_of(sinh)
def _(grad: Array, x: Array) -> Array:
    return grad * cosh(x)


def cosh(x: Array) -> Array:
    """The hyperbolic cosine."""
    return np.cosh(real(x))


@gradient_of(cosh)
def _(grad: Array, x: Array) -> Array:
    return grad * sinh(x)


def asinh(x: Array) -> Array:
    """The inverse of sinh."""
    return np.arcsinh(real(x))


@gradient_of(asinh)
def _(grad: Array, x: Array) -> Array:
    return grad / np.hypot(x, 1)


def acosh(x: Array) -> Array:
    """The non-negative inverse of cosh, or NaN below 1."""
    return np.arccosh(real(x))


@gradient_of(acosh)
def _(grad: Array, x: Array) -> Array:
    return grad / np.sqrt(x - 1) / np.sqrt(x + 1)


def atanh(x: Array) -> Array:
    """The inverse of tanh: infinite at -1 and 1, and NaN beyond."""
    return np.arctanh(real(x))


@gradient_of(atanh)
def _(grad: Array, x: Array) -> Array:
    return grad / ((1 - x) * (1 + x))
