"""The error function, the normal distribution and modified Bessel functions. SciPy computes in float64."""

import numpy as np
import scipy

from opconform.reference._elementwise_promotion import real
from opconform.reference.base import Array, gradient_of

_ROOT_PI = np.sqrt(np.pi)


def erf(x: Array) -> Array:
    """2 / sqrt(pi) times the integral of exp(-t^2) from 0 to x."""
    return scipy.special.erf(real(x))


@gradient_of(erf)
def _(grad: Array, x: Array) -> Array:
    return grad * 2 / _ROOT_PI * np.exp(-x * x)


def erfc(x: Array) -> Array:
    """1 - erf(x), accurate in the upper tail."""
    return scipy.special.erfc(real(x))


@gradient_of(erfc)
def _(grad: Array, x: Array) -> Array:
    return -grad * 2 / _ROOT_PI * np.exp(-x * x)


def erfinv(x: Array) -> Array:
    """The inverse of erf: infinite at -1 and 1, and NaN beyond."""
    x = real(x)
    return scipy.special.erfinv(np.where(np.abs(x) > 1, np.nan, x))  # SciPy's domain errors are slow


@gradient_of(erfinv)
def _(grad: Array, x: Array) -> Array:
    return grad * _ROOT_PI / 2 * np.exp(erfinv(x) ** 2)


def erfcinv(x: Array) -> Array:
    """The inverse of erfc: +inf at 0, -inf at 2, and NaN beyond."""
    return scipy.special.erfcinv(real(x))


@gradient_of(erfcinv)
def _(grad: Array, x: Array) -> Array:
    return -grad * _ROOT_PI / 2 * np.exp(erfcinv(x) ** 2)


def ndtr(x: Array) -> Array:
    """The probability that a standard normal variable is below x."""
    return scipy.special.ndtr(real(x))


@gradient_of(ndtr)
def _(grad: Array, x: Array) -> Array:
    return grad * np.exp(-x * x / 2) / np.sqrt(2 * np.pi)


def log_ndtr(x: Array) -> Array:
    """log(ndtr(x)), accurate in both tails."""
    return scipy.special.log_ndtr(real(x))


@gradient_of(log_ndtr)
def _(grad: Array, x: Array) -> Array:
    # The density and the probability both underflow, but erfcx is their ratio.
    return grad * np.sqrt(2 / np.pi) / scipy.special.erfcx(-x / np.sqrt(2))


def _unscaled(scaled: Array, x: Array) -> Array:
    """Times exp(|x|), in two steps because that overflows before the product does."""
    root = np.exp(np.abs(x) / 2)
    return np.where(np.isinf(x), np.copysign(np.inf, scaled), root * scaled * root)


def i0(x: Array) -> Array:
    """The modified Bessel function of the first kind and order 0."""
    return _unscaled(i0e(x), real(x))


@gradient_of(i0)
def _(grad: Array, x: Array) -> Array:
    return grad * i1(x)


def i0e(x: Array) -> Array:
    """exp(-|x|) * i0(x)."""
    return scipy.special.i0e(real(x))


@gradient_of(i0e)
def _(grad: Array, x: Array) -> Array:
    return grad * (i1e(x) - np.sign(x) * i0e(x))


def _scaled_slope_of_i1(x: Array) -> Array:
    return i0e(x) - np.where(np.abs(x) < 1e-100, 0.5, i1e(x) / x)


def i1(x: Array) -> Array:
    """The modified Bessel function of the first kind and order 1."""
    return _unscaled(i1e(x), real(x))


@gradient_of(i1)
def _(grad: Array, x: Array) -> Array:
    return grad * _unscaled(_scaled_slope_of_i1(x), x)


def i1e(x: Array) -> Array:
    """exp(-|x|) * i1(x)."""
    return scipy.special.i1e(real(x))


@gradient_of(i1e)
def _(grad: Array, x: Array) -> Array:
    return grad * (_scaled_slope_of_i1(x) - np.abs(i1e(x)))
