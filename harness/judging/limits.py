"""Turns an accuracy class's bound into the limits that one dtype's results are held to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Exact
from opconform.cases.kit.dtypes import FORMAT, HALVES, arithmetic_format
from opconform.judging.evaluation import Side, rounded
from opconform.reference.base import Array

_HALF_ROUNDINGS_IN_BACKWARD = 2.0
_WIDER_THAN_FLOAT64 = np.finfo(np.longdouble).eps < np.finfo(np.float64).eps


@dataclass
class Limits:
    centre: Array
    tight: Any
    """An error within this passes."""
    free: Array
    """Elements that may be anything."""
    may_overflow: Any = False
    """Elements whose partial sums can leave the range, in some order of summation."""
    may_be_nan: Any = False
    leeway: Callable[[], Any] = lambda: 0

    @property
    def slack(self) -> Any:
        """An error within this is only imprecise."""
        return self.tight + self.leeway()

    @cached_property
    def vacuous(self) -> bool:
        """Whether zeros would pass for a nonzero result, or nothing at all is checked."""
        passes_zero = self.free | (np.abs(self.centre) <= self.tight)
        return bool(self.centre.size and passes_zero.all() and (self.free.all() or self.centre.any()))


def _bounds(side: Side, accuracy: Accuracy) -> list[Any]:
    if isinstance(accuracy, Exact) or not any(dtype in FORMAT for dtype in side.dtypes):
        return [None] * len(side.results)
    if accuracy is not side.accuracy:
        return accuracy.bounds(side)
    if "bounds" not in side.cache:
        side.cache["bounds"] = accuracy.bounds(side)
    return side.cache["bounds"]


def _limits(
    side: Side, accuracy: Accuracy, spans: list[tuple[Array, Any]], undefined: list[Any]
) -> list[Limits]:
    return [
        Limits(rounded(span[0], dtype), 0, free)
        if bound is None or dtype not in FORMAT
        else _inexact(side, bound, *span, dtype, free)
        for bound, span, dtype, free in zip(
            _bounds(side, accuracy), spans, side.dtypes, undefined, strict=True
        )
    ]


def limits_of(side: Side) -> list[Limits]:
    if "limits" not in side.cache:
        side.cache["limits"] = _limits(side, side.accuracy, _spans(side), side.undefined())
    return side.cache["limits"]


def rough_limits_of(side: Side) -> list[Limits]:
    """Never wider than the real ones, and enough to pass most results: no kinks, and nothing undefined."""
    if "rough" not in side.cache:
        spans = [(result, 0.0) for result in side.results]
        side.cache["rough"] = _limits(side, side.accuracy.rough(), spans, [np.False_] * len(spans))
    return side.cache["rough"]


def _spans(side: Side) -> list[tuple[Array, Any]]:
    """The middle and half the width of each result's range of right answers."""
    if not (side.is_gradient and side.op.kinks):
        return [(result, 0.0) for result in side.results]
    # Only the first operand moves, so that a tie between two operands is broken.
    name = side.op.signature.positional[0]
    here = side.args[name]
    sides = [side.on({name: np.asarray(np.nextafter(here, way))}).terms() for way in (-np.inf, np.inf)]
    lows = side.summed([np.fmin(np.fmin(a, b), c) for a, b, c in zip(*sides, side.terms(), strict=True)])
    highs = side.summed([np.fmax(np.fmax(a, b), c) for a, b, c in zip(*sides, side.terms(), strict=True)])
    return [
        (np.where(low < high, (low + high) / 2, result), np.where(low < high, (high - low) / 2, 0))
        for low, high, result in zip(lows, highs, side.results, strict=True)
    ]


def _inexact(side: Side, bound: Bound, centre: Array, reach: Any, dtype: str, free: Array) -> Limits:
    storage, arithmetic = FORMAT[dtype], arithmetic_format(dtype)
    tight = np.fmax(bound.tight, 0) + np.fmax(4 * arithmetic.tiny * bound.underflows, arithmetic.subnormal)
    if dtype == "float64" and not (side.op.longdouble and _WIDER_THAN_FLOAT64):
        tight = 2 * tight  # the reference rounds as much as the framework
    if dtype in HALVES:
        exponents = np.frexp(np.abs(centre) + reach + tight)[1]
        tight = tight + np.fmax(np.ldexp(storage.eps, exponents - 2), storage.subnormal / 2)
        if side.is_gradient:
            tight = tight + _HALF_ROUNDINGS_IN_BACKWARD * (
                storage.eps * np.fmax(bound.terms, reach) + storage.subnormal
            )
    tight = tight + reach * (1 + 4 * arithmetic.eps)

    def leeway() -> Any:
        scale = np.fmax(np.abs(centre) + reach, bound.scale)
        return np.fmax(storage.eps**0.5 * scale, np.fmax(bound.loose, storage.tiny))

    largest = storage.max if side.is_gradient else arithmetic.max
    return Limits(
        np.asarray(centre), tight, free | bound.free, bound.terms > largest, bound.may_be_nan, leeway
    )


def within(actual: Array, limits: Limits, allowed: Any, dtype: str) -> Array:
    centre = limits.centre
    if centre.dtype.kind != "f":
        return (actual == centre) | limits.free
    error = np.abs(actual - centre)
    if (close := error < allowed).all():  # no NaN or infinity gets this far
        return close
    close = (actual == centre) | (np.isnan(actual) & np.isnan(centre)) | limits.free
    close |= np.isfinite(centre) & np.isfinite(actual) & (error <= allowed)
    if np.any(allowed) and not np.isfinite(actual).all():
        close |= np.isinf(actual) & (np.sign(actual) * centre + allowed > FORMAT[dtype].max)
        close |= ~np.isfinite(actual) & np.isfinite(centre) & limits.may_overflow
        close |= np.isnan(actual) & limits.may_be_nan
    return close
