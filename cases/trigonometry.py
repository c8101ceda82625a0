"""Circular and hyperbolic functions and their inverses."""

from typing import Any

import numpy as np

from opconform.cases._real_functions import (
    Sensitive,
    of_two,
    size_above,
    size_below,
    slope_of,
    unary,
    within_one,
)
from opconform.cases.kit import Ulps
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference import trigonometry as reference
from opconform.reference._real_operands import cos_pi, sin_pi
from opconform.reference.base import Array

sin = unary(reference.sin, Ulps(scale=1))
cos = unary(reference.cos, Ulps(scale=1))
tan = unary(reference.tan, Sensitive())

# These slopes have poles at -1 and 1, where x * x cancels against 1.
_ARCSINE = Sensitive(slope=lambda x: x * x * slope_of(reference.asin, x) ** 3)
asin = unary(reference.asin, _ARCSINE, within_one)
acos = unary(reference.acos, _ARCSINE, within_one)
atanh = unary(reference.atanh, Sensitive(slope=lambda x: (x * slope_of(reference.atanh, x)) ** 2), within_one)
acosh = unary(
    reference.acosh,
    Sensitive(slope=lambda x: x * x * slope_of(reference.acosh, x) ** 3, slope_scale=1),
    lambda x: 1 + np.abs(x * 1.0),
)

atan = unary(reference.atan, Sensitive(slope_scale=1))
asinh = unary(reference.asinh, Sensitive(slope_scale=1))
sinh = unary(reference.sinh, Ulps(), triggers=size_above(88))
cosh = unary(reference.cosh, Ulps(), triggers=size_above(88))

atan2 = of_two(
    reference.atan2,
    Sensitive(),
    result_dtype=lambda dtype, integers, **_: None if dtype in FORMAT else integers,
)
hypot = of_two(
    reference.hypot,
    Ulps(2),
    triggers={"the sum of squares reaches 2^31": lambda x1, x2: reference.hypot(x1, x2) >= 2**15.5},
)
deg2rad = unary(reference.deg2rad, Ulps(2))
rad2deg = unary(reference.rad2deg, Ulps(2))


def _limit_at_infinity(actual: tuple[Array], eps: float, x: Array) -> Any:
    """The formula gives NaN there, and its limit is zero."""
    return np.isinf(x) & (actual[0] == 0)


sinc = unary(
    reference.sinc,
    Sensitive(
        scale=1,
        value=lambda x: cos_pi(x) - reference.sinc(x),
        slope=lambda x: np.pi * np.abs(sin_pi(x)) + 2 * np.abs(slope_of(reference.sinc, x)),
        slope_scale=1,
    ),
    accepts=_limit_at_infinity,
    triggers=size_below(0.25),
)
