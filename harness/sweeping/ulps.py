"""The error of each element in ulps, with wrong special values kept apart."""

from dataclasses import dataclass

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Exact
from opconform.cases.kit.dtypes import FORMAT, Format
from opconform.reference.base import Array

NEAREST = 0.5 + 1e-6
"""The largest error of a correctly rounded result. The margin is for the reference's own rounding."""
_EXPONENT_BITS = np.uint64(0x7FF << 52)


@dataclass
class Errors:
    ulps: Array
    """Zero where `special` is set."""
    special: Array

    @property
    def off(self) -> Array:
        return self.special | (self.ulps > NEAREST)

    def excuse(self, mask: Array) -> None:
        self.ulps[mask], self.special[mask] = 0, False


def errors_of(actual: Array, expected: Array, dtype: str, accuracy: Accuracy) -> Errors:
    """`expected` is exact, and an ulp is the spacing of `dtype` there."""
    if dtype not in FORMAT:
        return Errors(np.zeros(actual.shape), actual != expected)
    limits, actual, expected = FORMAT[dtype], actual.astype(np.float64), np.asarray(expected, np.float64)
    binades = (expected.view(np.uint64) & _EXPONENT_BITS).view(np.float64)
    ulps = np.abs(actual - expected)
    ulps /= np.maximum(binades, limits.tiny)
    ulps /= limits.eps
    special = np.zeros(actual.shape, bool)
    if not (np.isfinite(ulps.max()) and binades.max() < _last_binade(limits)):
        _mend_non_finite(Errors(ulps, special), actual, expected, limits, max(accuracy.floor, NEAREST))
    if isinstance(accuracy, Exact) and accuracy.signed_zero:
        special |= (actual == 0) & (expected == 0) & (np.signbit(actual) != np.signbit(expected))
    return Errors(ulps, special)


def _last_binade(limits: Format) -> float:
    return limits.max / (2 - limits.eps)


def _mend_non_finite(errors: Errors, actual: Array, expected: Array, limits: Format, allowed: float) -> None:
    """Within `allowed` ulps of the end of the range, infinity counts as the number after the largest."""
    ulp = _last_binade(limits) * limits.eps
    due = np.where(np.abs(expected) >= limits.max + ulp / 2, np.copysign(np.inf, expected), expected)
    finite = np.isfinite(due) & np.isfinite(actual)
    errors.ulps[~finite] = 0
    odd = np.flatnonzero(~(finite | (due == actual) | (np.isnan(due) & np.isnan(actual))))
    distance = np.abs(np.clip(actual[odd], -limits.max - ulp, limits.max + ulp) - expected[odd]) / ulp
    errors.ulps[odd] = np.where(distance <= allowed, distance, 0)
    errors.special[odd] = ~(distance <= allowed)
