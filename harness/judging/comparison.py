"""Compares results with the expected ones, element by element."""

import math
from functools import partial
from typing import Any

import numpy as np

from opconform.adapters.execution import Packed, unpack
from opconform.cases.kit.accuracy import Exact
from opconform.cases.kit.dtypes import FORMAT, is_float
from opconform.judging.evaluation import Side, for_each, rounded
from opconform.judging.faults import PASSED, Fault, Judgement
from opconform.judging.limits import Limits, limits_of, rough_limits_of, within
from opconform.reference.base import Array
from opconform.reports.model import Aspect, Verdict
from opconform.targets.target import Traits


def actual_arrays(side: Side, results: list[Packed | None]) -> tuple[Array, ...]:
    """A missing gradient counts as zeros."""
    return tuple(np.zeros(side.results[i].shape) if r is None else unpack(*r) for i, r in enumerate(results))


def compare(side: Side, aspect: Aspect, results: list[Packed | None], traits: Traits) -> Judgement:
    if results == side.packed or results in side.passed:
        return PASSED
    judgement = _compared(side, aspect, results, traits)
    if judgement is PASSED and [result and result[0] for result in results] == side.dtypes:
        side.passed.append(results)
    return judgement


def _compared(side: Side, aspect: Aspect, results: list[Packed | None], traits: Traits) -> Judgement:
    if len(results) != len(side.results):
        message = f"expected {len(side.results)} outputs, got {len(results)}"
        return Judgement([Fault(aspect, "wrong", "shape", message=message)])
    actual, faults = actual_arrays(side, results), []
    for label, dtype, result in zip(side.labels, side.dtypes, results, strict=True):
        if result and result[0] not in (due := traits.result_dtypes(dtype, side.case.dtype)):
            faults.append(
                Fault(aspect, "wrong", "dtype", label, message=f"expected {due[0]}, got {result[0]}")
            )
    if all(map(partial(_surely_right, side), actual, side.results, side.packed)):
        return Judgement(faults) if faults else PASSED
    if side.op.shape_varies and not side.is_gradient and side.accepted(_widened(actual)):
        return Judgement(faults)
    for label, expected, got in zip(side.labels, side.results, actual, strict=True):
        if got.shape != expected.shape:
            message = f"expected shape {expected.shape}, got {got.shape}"
            return Judgement([*faults, Fault(aspect, "wrong", "shape", label, message=message)])
    if side.accuracy.floor:
        rough = rough_limits_of(side)
        passes = all(_passing(side, *each).all() for each in zip(actual, rough, side.dtypes, strict=True))
        if passes and not all(each.vacuous for each in rough):
            return Judgement(faults) if faults else PASSED
    limits = limits_of(side)
    failing = [~_passing(side, *each) for each in zip(actual, limits, side.dtypes, strict=True)]
    if any(mask.any() for mask in failing):
        accepted = None if side.op.shape_varies and not side.is_gradient else side.accepted(_widened(actual))
        if accepted is not None:
            failing = [
                mask & ~right for mask, right in zip(failing, for_each(accepted, side.results), strict=True)
            ]
        for each in zip(side.labels, actual, limits, side.dtypes, failing, strict=True):
            faults += _graded(aspect, *each)
    return Judgement(faults, vacuous=not faults and all(each.vacuous for each in limits))


def _widened(arrays: tuple[Array, ...]) -> tuple[Array, ...]:
    return tuple(array.astype(np.float64) if is_float(array) else array for array in arrays)


def _surely_right(side: Side, actual: Array, expected: Array, packed: Packed) -> bool:
    """A cheap test that is tighter than any bound."""
    if actual.shape != expected.shape:
        return False
    if expected.dtype.kind != "f":
        return bool((actual == expected).all())
    if not side.accuracy.floor:
        return False
    errors, allowed = np.abs(actual - expected) / (np.abs(expected) + 5e-324), side.accuracy.floor * side.eps
    if not math.isnan(largest := np.maximum.reduce(errors, None, initial=0)):
        return bool(largest <= allowed)
    return bool(
        ((errors <= allowed) | (actual == unpack(*packed)) | np.isnan(actual) & np.isnan(expected)).all()
    )


def _passing(side: Side, actual: Array, limits: Limits, dtype: str) -> Array:
    passing = within(actual, limits, limits.tight, dtype)
    if isinstance(side.accuracy, Exact) and side.accuracy.signed_zero and dtype in FORMAT:
        passing &= limits.free | (actual != 0) | (np.signbit(actual) == np.signbit(limits.centre))
    return np.asarray(passing)


def _graded(
    aspect: Aspect, label: str, actual: Array, limits: Limits, dtype: str, failing: Array
) -> list[Fault]:
    if not failing.any():
        return []
    near = within(actual, limits, limits.slack, dtype)
    grades: list[tuple[Verdict, str, Any]] = [
        ("wrong", "zero sign", actual == limits.centre),
        ("imprecise", "value", near),
        ("wrong", "nan", np.isnan(actual)),
        ("wrong", "inf", np.isinf(actual)),
        ("wrong", "finite", ~np.isfinite(rounded(limits.centre, dtype))),
        ("wrong", "value", True),
    ]
    faults = []
    for verdict, symptom, elements in grades:
        if (mask := np.asarray(failing & elements)).any():
            faults.append(Fault(aspect, verdict, symptom, label, mask))
            failing = failing & ~mask
    return faults
