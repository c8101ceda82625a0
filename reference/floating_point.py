"""The sign, exponent and fraction of a number, its neighbours, and tests of what kind of number it is."""

import ml_dtypes
import numpy as np

from opconform.reference._real_operands import reals
from opconform.reference.base import Array, Index, convention, gradient_of


def _format(dtype: str) -> np.dtype[np.generic]:
    return np.dtype(ml_dtypes.bfloat16 if dtype == "bfloat16" else dtype)


def sign(x: Array) -> Array:
    """-1, 0 or 1, in x's dtype. NaN stays NaN."""
    return np.sign(x)


def trunc(x: Array) -> Array:
    """The nearest integer towards zero, in x's dtype."""
    return x if x.dtype.kind in "iu" else np.trunc(x)


@gradient_of(sign, trunc)
def _(grad: Array, x: Array) -> Array:
    return grad * 0


def frac(x: Array) -> Array:
    """x - trunc(x), which has the sign of x, and is NaN at the infinities."""
    return x - trunc(x)


@gradient_of(frac)
def _(grad: Array, x: Array) -> Array:
    return grad


def copysign(x1: Array, x2: Array) -> Array:
    """The magnitude of x1 with the sign bit of x2, so -0.0 counts as negative. Integers count as reals."""
    return np.copysign(*reals(x1, x2))


@gradient_of(copysign)
def _(grad: Array, x1: Array, x2: Array) -> tuple[Array, Array]:
    return grad * np.sign(x1) * np.copysign(1, x2), grad * 0


def nextafter(x1: Array, x2: Array, *, dtype: str = "float32") -> Array:
    """The neighbour of x1 in the direction of x2, or x2 if they are equal. `dtype` is the operands' own."""
    stored = _format(dtype)
    step = np.nextafter(x1.astype(np.float64).astype(stored), x2.astype(np.float64).astype(stored))
    return np.where(x1 == x2, x2, step.astype(np.float64).astype(x1.dtype))


def ldexp(x1: Array, x2: Index) -> Array:
    """x1 * 2^x2, rounded once, even where the power alone is out of range. Integers count as reals."""
    return np.ldexp(reals(x1)[0], x2)


@gradient_of(ldexp)
def _(grad: Array, x1: Array, x2: Index) -> Array:
    return np.ldexp(grad, x2)


@convention("exponent", int32="The exponent is an int32.", real="The exponent has the dtype of x.")
def frexp(x: Array, *, exponent: str = "int32") -> tuple[Array, Array]:
    """The fraction m and exponent e with x = m * 2^e and 1/2 <= |m| < 1.

    A zero gives itself and 0. An infinity or NaN gives itself and any exponent.
    """
    fraction, power = np.frexp(x)
    return fraction, power.astype(x.dtype if exponent == "real" else np.int32)


@gradient_of(frexp)
def _(grad: tuple[Array, Array | None], x: Array, **_: str) -> Array:
    return np.ldexp(grad[0], -np.frexp(x)[1])


def nan_to_num(
    x: Array,
    *,
    nan: float = 0.0,
    posinf: float | None = None,
    neginf: float | None = None,
    dtype: str = "float32",
) -> Array:
    """Replaces NaN and the infinities, the latter by default with the finite limits of `dtype`, x's own."""
    if x.dtype.kind != "f":
        return x
    largest = float(ml_dtypes.finfo(_format(dtype)).max)  # type: ignore[no-untyped-call,unused-ignore]
    high, low = largest if posinf is None else posinf, -largest if neginf is None else neginf
    return np.select([np.isnan(x), x == np.inf, x == -np.inf], [nan, high, low], x)


@gradient_of(nan_to_num)
def _(grad: Array, x: Array, **_: object) -> Array:
    return grad * np.isfinite(x)


def isinf(x: Array) -> Array:
    """Whether x is an infinity, which no integer is."""
    return np.isinf(x)


def isfinite(x: Array) -> Array:
    """Whether x is neither an infinity nor NaN."""
    return np.isfinite(x)


def signbit(x: Array) -> Array:
    """Whether the sign bit is set, as it is in -0.0."""
    return np.signbit(x)


def isclose(
    x1: Array, x2: Array, *, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Array:
    """Whether |x1 - x2| <= atol + rtol * |x2|. An infinity is close only to itself."""
    x1, x2 = (x.astype(np.longdouble) if x.dtype.kind in "iu" else x for x in (x1, x2))
    near = np.isfinite(x1) & np.isfinite(x2) & (np.abs(x1 - x2) <= atol + rtol * np.abs(x2))
    return near | (x1 == x2) | (np.isnan(x1) & np.isnan(x2) & equal_nan)
