"""The error function, the normal distribution and modified Bessel functions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._real_functions import (
    Sensitive,
    below,
    size_above,
    size_below,
    size_between,
    slope_of,
    unary,
    within_one,
)
from opconform.cases.kit import Op
from opconform.cases.kit.pointwise import Domain
from opconform.reference import special_functions as reference
from opconform.reference.base import Array


def _special(function: Callable[..., Array], accuracy: Sensitive, domain: Domain = None, **fields: Any) -> Op:
    return unary(function, accuracy, domain, longdouble=False, **fields)


def _bell_shaped(function: Callable[..., Array], rate: float, *, tail: bool = True) -> Sensitive:
    """For a function whose slope is a multiple of exp(-rate * x^2). With `tail`, the function decays too."""
    return Sensitive(
        scale=1,
        value=(lambda x: x * slope_of(function, x)) if tail else None,
        slope=lambda x: rate * x * (x * slope_of(function, x)),
        slope_scale=1,
    )


erf = _special(reference.erf, _bell_shaped(reference.erf, 1, tail=False), triggers=size_between(7, 8))
erfc = _special(reference.erfc, _bell_shaped(reference.erfc, 1))
ndtr = _special(reference.ndtr, _bell_shaped(reference.ndtr, 0.5))
erfinv = _special(
    reference.erfinv,
    Sensitive(scale=1, slope=lambda x: 2 * reference.erfinv(x) ** 2 * slope_of(reference.erfinv, x)),
    within_one,
    triggers=size_between(0.99, 1),
)
erfcinv = _special(
    reference.erfcinv,
    Sensitive(scale=1, slope=lambda x: 2 * reference.erfcinv(x) ** 2 * slope_of(reference.erfcinv, x)),
    lambda x: np.where(x < 0, 2 - within_one(-x), within_one(x)),
)


def _upper_tail(x: Array) -> Array:
    """Below zero, log_ndtr is well conditioned."""
    return np.maximum(x, 0) * slope_of(reference.log_ndtr, x)


log_ndtr = _special(
    reference.log_ndtr,
    Sensitive(scale=1, value=_upper_tail, slope=lambda x: x * _upper_tail(x), slope_scale=1),
    triggers=below(-16),
)

# The usual Chebyshev series have some thirty terms of alternating sign.
_SERIES = 8


def _scaled_terms(x: Array) -> Array:
    """The slope of a scaled function is a difference of the two."""
    return reference.i0e(x) + np.abs(reference.i1e(x))


def _nan_at_infinity(actual: tuple[Array], eps: float, x: Array) -> Any:
    """No standard fixes the result there, and NumPy and SciPy give NaN."""
    return np.isinf(x) & np.isnan(actual[0])


_RANGES = size_below(8.5) | size_above(13) | size_above(88)

i0 = _special(reference.i0, Sensitive(_SERIES), accepts=_nan_at_infinity, triggers=_RANGES)
i1 = _special(reference.i1, Sensitive(_SERIES), accepts=_nan_at_infinity, triggers=_RANGES)
i0e = _special(reference.i0e, Sensitive(_SERIES, slope=_scaled_terms), kinks=True, triggers=_RANGES)
i1e = _special(reference.i1e, Sensitive(_SERIES, slope=_scaled_terms), triggers=_RANGES)
