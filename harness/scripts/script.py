"""A script that needs only NumPy and the framework. It exits 1 while the fault is there, and then 0."""

import inspect
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from opconform.adapters import wire
from opconform.cases.kit.accuracy import Exact
from opconform.cases.kit.dtypes import FORMAT
from opconform.judging.evaluation import Side, rounded
from opconform.judging.limits import limits_of
from opconform.judging.runner import Observation, Runner
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.scripts.calls import Calls, variable

_HANG_SECONDS = 20
_ERRATIC_REPEATS = 100
_SURVIVED = 42
_LONGEST_RESULT, _MOST_CHECKED = 24, 8


def script_for(
    seen: Observation, runner: Runner, headline: str, excused: Sequence[Trial] = (), *, erratic: bool = False
) -> str:
    """`excused` holds the case under the models of known divergences, whose results are not this fault."""
    if seen.reply[1] and seen.reply[1][0] == wire.UNSUPPORTED:  # the call that failed recorded no gradients
        seen = replace(seen, trial=seen.trial.values_only())
    calls, fault, case = Calls(seen.trial, runner), seen.fault, seen.trial.case
    standard, guard = {"import sys"}, []
    opening, body = calls.setup(), calls.inputs()
    if case.after:
        earlier = Calls(runner.trial(case.after), runner, calls.preamble)
        opening += _forgiving([*earlier.inputs(), *_run_and_read(earlier)], "this call only sets the stage")
    elif erratic and fault.symptom != "timeout":
        standard |= {"import ctypes"}
        body = [
            "ctypes.CDLL(None).mallopt(-6, 256 + attempt)  # glibc fills new memory, first with NaN",
            *body,
        ]
    repeats = 1 if case.after or fault.symptom == "timeout" else max(case.repeats, _ERRATIC_REPEATS * erratic)
    if fault.symptom in ("crash", "timeout"):
        standard |= {"import os"} | ({"import signal"} if fault.symptom == "timeout" else set())
        guard = ["if os.fork():  # the child makes the call, so that its death can be reported"]
        guard += ["    status = os.waitstatus_to_exitcode(os.wait()[1])", '    print("exit status", status)']
        # A library that ends the process itself may do so with status 0.
        survived = _SURVIVED if "exit status 0" in fault.message else 0
        guard += [f"    sys.exit(status != {survived})"]
        opening += [f"signal.alarm({_HANG_SECONDS})"] * (fault.symptom == "timeout")
        body = _forgiving(body + _run_and_read(calls), "better than dying")
        if repeats > 1:
            body = [f"for attempt in range({repeats}):  # each call damages memory", *_indented(body)]
        body += [f"sys.exit({survived})  # the call returned"] * bool(survived)
    else:
        body += _survivable(calls, seen, excused)
        standard -= {"import sys"} if fault.symptom == "raised" else set()
        if repeats > 1:
            body = ["try:", *_indented(body), "except SystemExit as verdict:", "    if verdict.code:"]
            body = [
                f"for attempt in range({repeats}):  # it depends on stale memory",
                *_indented([*body, "        raise"]),
            ]
    libraries = sorted(calls.preamble.imports - standard, key=lambda line: (line.startswith("from"), line))
    sections = [
        [f"# {line}" for line in textwrap.wrap(f"{headline} Exits 1 while that is so.", 100)],
        sorted(standard),
        guard,
        libraries,
        *([definition] for definition in calls.preamble.definitions),
        opening + body,
    ]
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def _survivable(calls: Calls, seen: Observation, excused: Sequence[Trial]) -> list[str]:
    """The call and its verdict, for a fault that leaves the process alive."""
    fault = seen.fault
    if fault.symptom == "raised":
        return [*_run_and_read(calls), 'print("no exception")']
    if fault.symptom == "accepted":
        return [
            "try:",
            *_indented(_run_and_read(calls)),
            "except Exception as error:",
            '    print("rejected:", error)',
            "else:",
            '    sys.exit("invalid input was accepted")',
        ]
    if fault.symptom == "overwrite":
        now = calls.to_numpy(variable(fault.label), seen.trial.case.dtype)
        return [
            f"before = np.array({now})",
            *_run_and_read(calls),
            f'print("before:", before, "after:", {now})',
            f"sys.exit(before.tobytes() != {now}.tobytes())",
        ]
    return [*calls.run(), "", *_check(calls, seen, excused)]


def _forgiving(lines: list[str], why: str) -> list[str]:
    return ["try:", *_indented(lines), f"except Exception as error:  # {why}", "    print(error)"]


def _indented(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


def _run_and_read(calls: Calls) -> list[str]:
    """Results are read, since a framework may put off its work until then."""
    lines = calls.run()
    arrays = "[*outputs, *grads]" if lines[-1].startswith("outputs, grads") else "outputs"
    read = calls.to_numpy("each", calls.trial.case.dtype)
    return [*lines, f"results = [{read} for each in {arrays} if each is not None]"]


def _check(calls: Calls, seen: Observation, excused: Sequence[Trial]) -> list[str]:
    fault = seen.fault
    side = seen.trial.side(fault.aspect)
    results = "grads" if side.is_gradient else "outputs"
    if not fault.label:
        return [f'print(len({results}), "outputs")', f"sys.exit(len({results}) != {len(side.results)})"]
    i = side.labels.index(fault.label)
    if fault.symptom == "dtype":
        due = calls.runner.traits.result_dtypes(side.dtypes[i], side.case.dtype)
        lines = [f"dtype = {calls.backend('dtype_name', f'{results}[{i}]')}"]
        return [*lines, f'print("expected {due[0]}, got", dtype)', f"sys.exit(dtype not in {due!r})"]

    measure = side.op.measure if fault.mask is not None else None

    def read(j: int) -> str:
        if measure:
            return f"measures[{j}]"
        code = calls.to_numpy(f"{results}[{j}]", side.dtypes[j])
        return (
            f"np.zeros({side.results[j].shape}) if grads[{j}] is None else {code}"
            if side.is_gradient
            else code
        )

    lines = [f"actual = {read(i)}"]
    if measure:
        samples = f"[{calls.to_numpy('each', side.dtypes[0])} for each in outputs]"
        lines.insert(0, f"measures = {_call_on_case(calls, measure, [samples])}")
    other_answers = _other_answers(calls, side, [read(j) for j in range(len(side.results))], i)
    shape = side.results[i].shape
    if side.op.shape_varies and not side.is_gradient:
        lines += [*other_answers, "if also_right:", "    sys.exit(0)"]
        other_answers = []
    lines += [
        f"if actual.shape != {shape}:",
        f'    sys.exit(f"expected shape {shape}, got {{actual.shape}}")',
    ]
    if fault.mask is None:
        return lines
    offending = np.flatnonzero(fault.mask)[:_MOST_CHECKED].tolist()
    # A long result is checked where it goes wrong, so that the script stays short.
    at = offending if fault.mask.size > _LONGEST_RESULT else None
    lines += [*other_answers, f"at = {at}", "actual = actual.flat[at]"] if at else other_answers
    lines += _comparison(calls, side, i, at, leniently=fault.verdict == "wrong", name="expected")
    lines += ['print("expected", expected, "actual", actual, sep="\\n")']
    if other_answers:
        lines += [f"right |= np.broadcast_to(also_right, {shape}).flat[at]" if at else "right |= also_right"]
    for model in excused:
        known = _comparison(calls, model.side(fault.aspect), i, at, leniently=True, name="known")
        lines += ["so_far = right", *known, "right |= so_far"]
    if at or fault.mask.all():
        return [*lines, "sys.exit(not right.all())"]
    return [*lines, f"sys.exit(not right.flat[{offending}].all())"]


def _comparison(
    calls: Calls, side: Side, i: int, at: list[int] | None, *, leniently: bool, name: str
) -> list[str]:
    limits, dtype = limits_of(side)[i], side.dtypes[i]

    def part(values: Any) -> Array:
        whole = np.broadcast_to(values, limits.centre.shape)
        return np.asarray(whole.flat[at]) if at else whole

    centre = part(limits.centre)
    stored = rounded(centre, dtype)
    right = f"(actual == {name})"
    if dtype not in FORMAT or isinstance(side.accuracy, Exact):
        lines = [f"{name} = {calls.numpy(stored)}"]
        if dtype in FORMAT and getattr(side.accuracy, "signed_zero", False) and (stored == 0).any():
            right += f" & (np.signbit(actual) == np.signbit({name}))"
    else:
        finite = np.isfinite(stored)
        allowed = np.where(finite, part(limits.slack if leniently else limits.tight), 0).astype(np.float64)
        short = np.minimum([float(f"{each:.5g}") for each in allowed.flat], FORMAT["float64"].max)
        lines = [f"{name} = {calls.wide(np.where(finite, centre, stored))}"]
        lines += [f"allowed = {calls.numpy(short.reshape(allowed.shape))}"]
        right += f" | (np.abs(actual - {name}) <= allowed)"
    if dtype in FORMAT and np.isnan(stored).any():
        right += f" | np.isnan(actual) & np.isnan({name})"
    return [*lines, f"right = np.array({right})"]


def _call_on_case(calls: Calls, function: Callable[..., Any], operands: list[str]) -> str:
    """A call of one of the declaration's functions, which take the case's arguments as keywords."""
    calls.preamble.provide_name(function.__name__, Path(inspect.getfile(function)))
    texts = calls.argument_texts({label: calls.wide(array) for label, array in calls.trial.arrays.items()})
    keywords = (f"{name}={text}" for name, text in texts.items())
    return f"{function.__name__}({', '.join([*operands, *keywords])})"


def _other_answers(calls: Calls, side: Side, reads: list[str], i: int) -> list[str]:
    test: Callable[..., Any] | None = side.op.accepts_gradient if side.is_gradient else side.op.accepts
    if test is None:
        return []
    trial = calls.trial
    arguments = [f"({''.join(f'{read}, ' for read in reads)})"]
    if side.is_gradient and trial.gradients:
        grads = ["None" if g is None else calls.wide(g) for g in trial.gradients.cotangents]
        arguments.append(f"[{', '.join(grads)}]" if trial.values.container else grads[0])
    call = _call_on_case(calls, test, [*arguments, repr(side.storage_eps)])
    lines = [f"also_right = {call}  # several answers can be right"]
    return [*lines, f"also_right = also_right[{i}] if isinstance(also_right, (tuple, list)) else also_right"]
