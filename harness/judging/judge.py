"""Judges a worker's reply: its status, its results, and what the framework's conventions allow."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.adapters import wire
from opconform.adapters.execution import Packed
from opconform.cases.kit.dtypes import DTYPE, FORMAT, NAME, arithmetic_format, is_float
from opconform.errors import OpconformError
from opconform.judging.comparison import actual_arrays, compare
from opconform.judging.evaluation import carried
from opconform.judging.faults import PASSED, Fault, Judgement
from opconform.judging.limits import limits_of
from opconform.judging.reach import reach_of_inputs
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.reports.model import Aspect
from opconform.targets.process import CRASH, TIMEOUT, Reply
from opconform.targets.target import Traits

_NEAR_OVERFLOW = 128
_ROOM_FOR_SUMS = 4096


def judge(trial: Trial, reply: Reply, traits: Traits) -> dict[Aspect, Judgement]:
    """Holds each aspect that could be judged."""
    judged: dict[Aspect, Judgement] = {"value": _judge_aspect(trial, "value", reply, traits)}
    misshapen = any(fault.symptom in ("shape", "dtype") for fault in judged["value"].faults)
    if reply[1] is not None and trial.gradients and not (misshapen and reply[1][0] != wire.UNSUPPORTED):
        judged["gradient"] = _judge_aspect(trial, "gradient", reply, traits)
    return judged


def faults_in(trial: Trial, reply: Reply, traits: Traits, aspect: Aspect) -> list[Fault]:
    return judge(trial, reply, traits).get(aspect, PASSED).faults


def also_in(fault: Fault, others: Sequence[Fault]) -> Any:
    """The elements of `fault` that another way of judging the same reply also objects to."""
    elements: Any = False
    for other in others:
        if other.mask is None:
            elements |= other.symptom == fault.symptom or other.symptom == "shape"
        elif other.label == fault.label and fault.mask is not None and other.mask.shape == fault.mask.shape:
            elements = elements | other.mask
    return elements


def _judge_aspect(trial: Trial, aspect: Aspect, reply: Reply, traits: Traits) -> Judgement:
    status, payload = reply[aspect == "gradient"]  # type: ignore[misc]
    if status == wire.OUR_FAULT:
        raise OpconformError(f"the adapter failed: {payload}")
    if status == wire.UNSUPPORTED:
        return Judgement(unsupported=payload)
    if status in (CRASH, TIMEOUT):
        return Judgement([Fault(aspect, status, status, message=payload)])  # type: ignore[arg-type]
    if trial.case.invalid:
        if trial.case.invalid in traits.permits:
            return Judgement(vacuous=True)
        accepted = Fault(aspect, "error", "accepted", message=f"no exception, though {trial.case.invalid}")
        return PASSED if status == wire.RAISED else Judgement([accepted])
    if status == wire.RAISED:
        if trial.op.undefined and any(map(np.any, _masks(trial.op.undefined(**trial.values.args)))):
            return Judgement(vacuous=True)
        return Judgement([Fault(aspect, "error", "raised", message=payload)])
    judgement = compare(trial.side(aspect), aspect, results_in(reply, aspect), traits)
    if judgement.faults:
        judgement.faults = _after_conventions(judgement.faults, trial, reply, traits)
    if aspect == "value" and payload[1] and not traits.may_overwrite:
        label = list(trial.arrays)[payload[1][0]]
        overwrite = Fault(aspect, "wrong", "overwrite", label, message=f"the call changed its input {label}")
        return Judgement([*judgement.faults, overwrite])
    return judgement


def _masks(found: Any) -> Sequence[Any]:
    return found if isinstance(found, list | tuple) else [found]


def results_in(reply: Reply, aspect: Aspect) -> list[Packed | None]:
    """Empty if the call did not return."""
    part = reply[aspect == "gradient"]
    if part is None or part[0] != wire.OK:
        return []
    return part[1][0] if aspect == "value" else part[1]


def _after_conventions(faults: list[Fault], trial: Trial, reply: Reply, traits: Traits) -> list[Fault]:
    aspect = faults[0].aspect
    if traits.flushes_subnormals:
        faults = _despite_flushing(faults, trial, reply, traits)
    if traits.may_overflow and faults:
        extreme = _near_overflow(trial)
        reached = reach_of_inputs(trial, aspect, extreme)
        regraded = [
            part
            for fault in faults
            for part in (
                (
                    fault.only(~reached[fault.label]),
                    replace(fault, verdict="imprecise").only(reached[fault.label]),
                )
                if fault.mask is not None
                else (fault,)
            )
        ]
        faults = [fault for fault in regraded if fault]
    return faults


def _near_overflow(trial: Trial) -> dict[str, Array]:
    op, case = trial.op, trial.case
    power = abs(case.args[op.power]) if op.power else 2
    power = power if 2 < power < np.inf else 2
    operands = {label: array for label, array in trial.arrays.items() if is_float(array)}
    if op.elementwise and case.dtype in FORMAT:  # an operand may be a Python number
        numbers = (name for name in op.signature.positional if type(case.args[name]) is float)
        operands |= {name: np.asarray(DTYPE[case.dtype].type(case.args[name])) for name in numbers}
    extreme = {label: _extreme(array, power) for label, array in operands.items()}
    if op.elementwise:  # exp(x) overflows before sinh(x) does
        largest = arithmetic_format(trial.values.dtypes[0]).max
        size = np.abs(trial.values.results[0] * 1.0)
        extreme["result"] = (size > largest / _NEAR_OVERFLOW) & (size <= largest)
    return extreme


def _extreme(array: Array, power: float) -> Array:
    """Elements whose powers, or their reciprocals, come near the end of the arithmetic's range."""
    limits, size = arithmetic_format(NAME[array.dtype]), np.abs(carried(array))
    highest, lowest = (
        (limits.max / _ROOM_FOR_SUMS) ** (1 / power),
        (limits.tiny * _ROOM_FOR_SUMS) ** (1 / power),
    )
    return np.isfinite(size) & ((size > highest) | ((size > 0) & (size < lowest)))


def _despite_flushing(faults: list[Fault], trial: Trial, reply: Reply, traits: Traits) -> list[Fault]:
    aspect = faults[0].aspect
    side = trial.side(aspect)

    def beyond_flushed_result(fault: Fault) -> Fault | None:
        i = side.labels.index(fault.label)
        got, limits = actual_arrays(side, results_in(reply, aspect))[i], limits_of(side)[i]
        if limits.centre.dtype.kind != "f" or fault.symptom == "zero sign":
            return fault
        tiny = arithmetic_format(side.dtypes[i]).tiny
        if side.accuracy.floor:
            close = np.abs(got - limits.centre) <= limits.tight + 4 * tiny
            return fault.only(~(close & np.isfinite(limits.centre)))
        return fault.only(~(np.maximum(np.abs(got), np.abs(limits.centre)) < tiny))

    faults = [kept for f in faults if (kept := f if f.mask is None else beyond_flushed_result(f))]
    tiny = arithmetic_format(trial.case.dtype).tiny
    flushed = trial.varied(trial.case.with_args(**{k: _flushed(v, tiny) for k, v in trial.case.args.items()}))
    try:
        if not faults or flushed.request == trial.request:
            return faults
        others = faults_in(flushed, reply, traits, aspect)
    except ValueError:  # flushing made the case invalid, as when a matrix turns singular
        return []
    return [kept for fault in faults if (kept := fault.only(also_in(fault, others)))]


def _flushed(value: Any, tiny: float) -> Any:
    if type(value) is float:
        return value * 0 if abs(value) < tiny else value
    if type(value) is np.ndarray and is_float(value):
        wide = value.astype(np.float64)
        return np.where(np.abs(wide) < arithmetic_format(NAME[value.dtype]).tiny, wide * 0, wide).astype(
            value.dtype
        )
    return [_flushed(item, tiny) for item in value] if type(value) is list else value
