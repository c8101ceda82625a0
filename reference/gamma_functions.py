"""The logarithm of the gamma function, its derivatives, and the incomplete gamma functions, in float64."""

import math
from functools import cache

import numpy as np
import scipy
from numpy.polynomial import Polynomial

from opconform.reference._elementwise_promotion import real
from opconform.reference._real_operands import cos_pi, reals, sin_pi
from opconform.reference.base import Array, gradient_of


def lgamma(x: Array) -> Array:
    """log|gamma(x)|, which is +inf at zero, the negative integers and both infinities."""
    x = real(x)
    size = np.abs(x)
    # SciPy overflows early at both ends of the range, where one term is all there is.
    ends = np.where(size < 1, -np.log(size), size * (np.log(size) - 1))
    return np.where((size < 1e-300) | (x > 1e300) | np.isinf(x), ends, scipy.special.gammaln(x))


@gradient_of(lgamma)
def _(grad: Array, x: Array) -> Array:
    return grad * digamma(x)


def digamma(x: Array) -> Array:
    """The derivative of lgamma: -inf at 0.0, +inf at -0.0, and NaN at the negative integers."""
    return polygamma(x, n=0)


@gradient_of(digamma)
def _(grad: Array, x: Array) -> Array:
    return grad * polygamma(x, n=1)


def _polygamma_of_positive(x: Array, n: int) -> Array:
    if n == 0:
        return scipy.special.digamma(x)
    return np.where(x == np.inf, 0, (-1.0) ** (n + 1) * math.factorial(n) * scipy.special.zeta(n + 1, x))


@cache
def _in_cotangent(n: int) -> Polynomial:
    """The nth derivative of the cotangent, as a polynomial in itself."""
    polynomial = Polynomial([0, 1])
    for _ in range(n):
        polynomial = polynomial.deriv() * Polynomial([-1, 0, -1])
    return polynomial


def _derivative_of_cotangent(x: Array, n: int) -> Array:
    """The nth of pi * cot(pi * x)."""
    polynomial, cotangent = _in_cotangent(n), cos_pi(x) / sin_pi(x)
    total = np.full_like(x, polynomial.coef[-1])
    for coefficient in polynomial.coef[-2::-1]:
        total = total * cotangent + coefficient
    return np.pi ** (n + 1) * total


def polygamma(x: Array, *, n: int) -> Array:
    """The nth derivative of digamma.

    At a pole it is +inf for odd n. For even n it changes sign there, as digamma does.
    """
    if n < 0:
        raise ValueError("the order must not be negative")
    x = real(x)
    negative = x < 0
    result = np.array(_polygamma_of_positive(np.where(negative, 1 - x, x), n))
    result[negative] = (-1) ** n * result[negative] - _derivative_of_cotangent(x[negative], n)
    at_pole = np.inf if n % 2 else np.where(x == 0, -1 / x, np.nan)
    return np.where((x <= 0) & (x - np.rint(x) == 0), at_pole, result)


@gradient_of(polygamma)
def _(grad: Array, x: Array, *, n: int) -> Array:
    return grad * polygamma(x, n=n + 1)


_STIRLING = (1 / 12, -1 / 360, 1 / 1260, -1 / 1680, 1 / 1188, -691 / 360360, 1 / 156)


def _gamma_density(shape: Array, x: Array) -> Array:
    """x^(shape - 1) * exp(-x) / gamma(shape)."""
    direct = scipy.special.xlogy(shape - 1, x) - x - lgamma(shape)
    # Those terms cancel for a large shape. With Stirling's series they can be cancelled by hand.
    excess = (x - shape) / shape
    log_ratio = np.where(np.abs(excess) < 0.5, np.log1p(excess), np.log(x / shape))
    correction = np.polyval(_STIRLING[::-1], shape**-2.0) / shape
    stirling = shape * (log_ratio - excess) - log_ratio - np.log(2 * np.pi * shape) / 2 - correction
    density = np.exp(np.where((shape < 10) | np.isinf(log_ratio), direct, stirling))
    # For a small shape the logarithms of x and the shape cancel, so both stay out of the exponent.
    small = shape * np.exp(shape * np.log(x) - x - lgamma(shape + 1)) / x
    return np.where((shape < 0.5) & (x > 0), small, density)


def _scipy_falls_short(shape: Array, x: Array) -> Array:
    """Here it cuts off a series for log(gamma(1 + shape)) too early."""
    return (np.abs(shape - 0.5) < 0.1) & (x <= 1.1)


def _lower_tail_by_recurrence(shape: Array, x: Array) -> Array:
    return scipy.special.gammainc(shape + 1, x) + x**shape * np.exp(-x) / scipy.special.gamma(shape + 1)


def gammainc(x1: Array, x2: Array) -> Array:
    """The integral of t^(x1 - 1) * exp(-t) / gamma(x1) from 0 to x2, or NaN if either is negative.

    Only x2 has a gradient.
    """
    x1, x2 = reals(x1, x2)
    result, short = np.array(scipy.special.gammainc(x1, x2)), _scipy_falls_short(x1, x2)
    result[short] = _lower_tail_by_recurrence(x1[short], x2[short])
    # SciPy's series divides by the shape, which may overflow.
    return np.where((x1 > 0) & (x1 < 1e-300) & (x2 > 0), 1, result)


@gradient_of(gammainc, wrt=["x2"])
def _(grad: Array, x1: Array, x2: Array) -> Array:
    return grad * _gamma_density(*reals(x1, x2))


def gammaincc(x1: Array, x2: Array) -> Array:
    """1 - gammainc(x1, x2), accurate in the upper tail. Only x2 has a gradient."""
    x1, x2 = reals(x1, x2)
    result, short = np.array(scipy.special.gammaincc(x1, x2)), _scipy_falls_short(x1, x2)
    result[short] = 1 - _lower_tail_by_recurrence(x1[short], x2[short])
    return result


@gradient_of(gammaincc, wrt=["x2"])
def _(grad: Array, x1: Array, x2: Array) -> Array:
    return -grad * _gamma_density(*reals(x1, x2))
