"""Sums up a target's results on a chunk of inputs, and adds such sums."""

import copy

import numpy as np

from opconform.adapters.execution import Packed, unpack
from opconform.cases.kit.dtypes import FORMAT, is_float
from opconform.cases.kit.literal import number_texts
from opconform.judging.evaluation import Values, for_each
from opconform.reference.base import Array
from opconform.reports.model import Sample, Sweep
from opconform.sweeping.ulps import NEAREST, Errors, errors_of

_SMALLEST_NORMAL = FORMAT["float32"].tiny
_LEAST_EXPONENT = -45
_DECADES = 10.0 ** np.arange(_LEAST_EXPONENT, 40)
_COUNTS = ("measured", "misrounded", "specials", "flushed", "undefined", "unanswered")


def measure(total: Sweep, values: Values, results: list[Packed], *, flushes: bool) -> None:
    """Adds a chunk to `total`. An op with several outputs is as wrong as the worst of them."""
    name = values.op.signature.names[0]
    outputs = [unpack(*result) for result in results]
    # A framework may declare another dtype for its result, and is then measured in that one's ulps.
    dtypes = [
        got if {got, due} <= FORMAT.keys() else due
        for (got, *_), due in zip(results, values.dtypes, strict=True)
    ]
    if dtypes != values.dtypes:
        values = copy.copy(values)
        values.dtypes = dtypes
    errors = _errors(values, outputs)
    flushed = _excuse_flushing(errors, values, outputs) if flushes else 0
    ulps, special = errors[0].ulps, errors[0].special
    for other in errors[1:]:
        ulps, special = np.maximum(ulps, other.ulps), special | other.special

    def sample(i: int) -> Sample:
        return Sample(
            element_text(values.case.args[name], i),
            ", ".join(_exact_text(result[i]) for result in values.results),
            ", ".join(element_text(got, i) for got in outputs),
        )

    part = Sweep(total.op, total.target, total.dtype, measured=ulps.size, flushed=flushed)
    part.misrounded = int(np.count_nonzero((ulps > NEAREST) | special))
    part.specials = int(np.count_nonzero(special))
    part.curve = _curve(np.abs(values.args[name]), ulps)
    if ulps[worst := int(ulps.argmax())] > total.ulps:
        part.ulps, part.worst = float(ulps[worst]), sample(worst)
    if part.specials and not total.special:
        part.special = sample(int(special.argmax()))
    absorb(total, part)


def absorb(total: Sweep, part: Sweep) -> None:
    """Of equal errors, the first stays."""
    for count in _COUNTS:
        setattr(total, count, getattr(total, count) + getattr(part, count))
    if part.ulps > total.ulps:
        total.ulps, total.worst = part.ulps, part.worst
    total.special, total.reason = total.special or part.special, total.reason or part.reason
    if part.failure and not (total.failure and (total.failure.input or not part.failure.input)):
        total.failure = part.failure
    total.curve = list(dict(sorted(total.curve + part.curve)).items())


def element_text(array: Array, i: int) -> str:
    """With float32's digits, since float16's own shortest text would hide the size of an error."""
    element = array[i : i + 1]
    return number_texts(element.astype(np.float32) if is_float(array) else element)[0]


def _exact_text(number: np.generic) -> str:
    return repr(float(f"{number:.11g}")) if isinstance(number, np.floating) else str(number)


def _errors(values: Values, outputs: list[Array]) -> list[Errors]:
    errors = [
        errors_of(*each, values.accuracy) for each in zip(outputs, values.results, values.dtypes, strict=True)
    ]
    if values.op.accepts and any(each.off.any() for each in errors):
        wide = tuple(got.astype(np.float64) if got.dtype.kind == "f" else got for got in outputs)
        for each, right in zip(errors, for_each(values.accepted(wide), values.results), strict=True):
            each.excuse(right & each.off)
    return errors


def _excuse_flushing(errors: list[Errors], values: Values, outputs: list[Array]) -> int:
    """A subnormal result may be zero, and a subnormal input may count as zero. Returns how many did."""
    if not any(each.off.any() for each in errors):
        return 0
    name = values.op.signature.names[0]
    subnormal = np.abs(values.args[name]) < _SMALLEST_NORMAL
    flushed = np.zeros(subnormal.shape, bool)
    for each, got, expected in zip(errors, outputs, values.results, strict=True):
        vanished = each.off & (got == 0) & (expected != 0) & (np.abs(expected) < _SMALLEST_NORMAL)
        each.excuse(vanished)
        flushed |= vanished
    if subnormal.any():
        at_zero = values.on({name: np.where(subnormal, values.args[name] * 0, values.args[name])})
        for each, other in zip(errors, _errors(at_zero, outputs), strict=True):
            differs = each.off & subnormal & ~other.special
            # The two references often agree, and an ordinary rounding error is then no sign of flushing.
            better = differs & (each.special | (other.ulps < each.ulps - NEAREST))
            each.ulps[better], each.special[better] = other.ulps[better], False
            flushed |= better
    return int(np.count_nonzero(flushed))


def _curve(magnitudes: Array, ulps: Array) -> list[tuple[int, float]]:
    """`magnitudes` rise. Zero, infinity and NaN are in no decade."""
    edges = np.searchsorted(magnitudes, _DECADES)
    return [
        (int(i) + _LEAST_EXPONENT, float(f"{ulps[edges[i] : edges[i + 1]].max():.3g}"))
        for i in np.flatnonzero(np.diff(edges))
    ]
