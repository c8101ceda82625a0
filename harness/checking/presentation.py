"""Describes a cause for people: its input, what was expected, and what each target gave."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from opconform.adapters import wire
from opconform.adapters.execution import unpack
from opconform.cases.kit.case import COTANGENT
from opconform.cases.kit.dtypes import DTYPE, FORMAT, NAME
from opconform.cases.kit.literal import case_text, number_texts, value_text
from opconform.findings.cause import KNOWN_HANG, Cause, apportion
from opconform.findings.trigger import holds
from opconform.judging.comparison import actual_arrays
from opconform.judging.evaluation import rounded
from opconform.judging.faults import Fault
from opconform.judging.judge import faults_in, judge, results_in
from opconform.judging.limits import limits_of
from opconform.judging.runner import Observation, Runner
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.reports import case_sets
from opconform.reports.model import Aspect, Finding, Outcome, Tensor, worst
from opconform.reports.text import printable
from opconform.scripts.script import script_for
from opconform.targets.process import Reply

_WINDOW = 256
_UNUSUAL = ("nan", "+inf", "-inf", "-0", "huge", "tiny", "beyond 2^24", "integer limit", "empty")
_ELSEWHERE_TIMEOUT, _ELSEWHERE_FOR_KNOWN_HANG = 3.0, 1.0


def tensor(label: str, array: Array, dtype: str, start: int = 0, layout: str = "") -> Tensor:
    window = array.ravel()[start : start + _WINDOW]
    values = number_texts(window.astype(DTYPE[dtype]) if dtype in DTYPE else window)
    return Tensor(label, dtype, list(array.shape), values, start, layout)


def _start(fault: Fault) -> int:
    return 0 if fault.mask is None else int(fault.mask.argmax()) // _WINDOW * _WINDOW


def outcome(
    runner: Runner, trial: Trial, reply: Reply, aspect: Aspect, label: str = "", start: int = 0
) -> Outcome:
    judged = judge(trial, reply, runner.traits)
    judgement = judged.get(aspect) or judged["value"]
    if judgement.unsupported:
        return Outcome(runner.target.id, "unsupported", message=judgement.unsupported)
    message = next((fault.message for fault in judgement.faults if fault.message), "")
    if not judgement.faults and reply[0][0] == wire.RAISED:
        message = reply[0][1]
    result = Outcome(runner.target.id, worst("pass", *(f.verdict for f in judgement.faults)), message=message)
    results = results_in(reply, aspect)
    labels = ["result"] if trial.case.invalid else trial.side(aspect).labels
    i = labels.index(label) if label in labels else 0
    if i < len(results) and (packed := results[i]):
        result.actual = tensor(labels[i], unpack(*packed), packed[0], start)
    elif i < len(results):
        result.message = "no gradient, which counts as zeros"
    masks = [fault.mask for fault in judgement.faults if fault.mask is not None and fault.label == labels[i]]
    if masks:
        result.offending = (
            start + np.flatnonzero(np.any(masks, axis=0).ravel()[start : start + _WINDOW])
        ).tolist()
    return result


def summary(seen: Observation) -> str:
    fault = seen.fault
    side = None if seen.trial.case.invalid else seen.trial.side(fault.aspect)
    subject = f"gradient of {fault.label}" if fault.aspect == "gradient" else fault.label
    if fault.mask is None or side is None:
        text, heading, frames = fault.message.partition("\nTraceback (most recent call last):")
        message = " ".join(text.split())[:300] + heading + frames
        return (
            f"{subject}: {message}"
            if fault.label not in ("", "result") and fault.symptom != "overwrite"
            else message
        )
    i, place = side.labels.index(fault.label), int(fault.mask.argmax())
    got = actual_arrays(side, results_in(seen.reply, fault.aspect))[i].ravel()[place : place + 1]
    due = rounded(limits_of(side)[i].centre.ravel()[place : place + 1], side.dtypes[i])
    index = [int(n) for n in np.unravel_index(place, fault.mask.shape)] if fault.mask.size > 1 else ""
    where = f"{subject}{index}: " if subject != "result" or index else ""
    count = f" ({fault.mask.sum()} of {fault.mask.size} elements)" if fault.mask.sum() > 1 else ""
    return f"{where}expected {number_texts(due)[0]}, got {number_texts(got)[0]}{count}"


def _fitting_conventions(seen: Observation, runner: Runner) -> list[str]:
    trial = seen.trial
    if trial.case.invalid or seen.fault.verdict != "wrong":
        return []
    return [
        f"The result fits another convention, {keyword}={variant!r}: {meaning}"
        for keyword, variants in trial.op.signature.conventions.items()
        for variant, meaning in variants.items()
        if not faults_in(
            Trial(trial.op, trial.case, {**trial.conventions, keyword: variant}),
            seen.reply,
            runner.traits,
            seen.fault.aspect,
        )
    ]


def is_ordinary(trial: Trial) -> bool:
    return not (trial.case.invalid or any(holds(trial, text) for text in _UNUSUAL))


def _patience(cause: Cause, trial: Trial, their_causes: Sequence[Cause]) -> float:
    """How long to wait for another target's answer."""
    if any(c.known and c.entry.verdict == "timeout" and c.trigger.matches(trial) for c in their_causes):
        return KNOWN_HANG
    return (
        _ELSEWHERE_FOR_KNOWN_HANG if cause.known and cause.entry.verdict == "timeout" else _ELSEWHERE_TIMEOUT
    )


def finding_of(
    cause: Cause, runner: Runner, causes: Sequence[Cause], others: Mapping[Runner, Sequence[Cause]]
) -> Finding:
    """`others` are the targets to show beside it, each with its own causes."""
    seen, entry, target = cause.example, cause.entry, runner.target
    assert seen
    trial, fault = seen.trial, seen.fault
    identity = entry.id
    if not cause.known and any(other.known and other.entry.id == identity for other in causes):
        identity = entry.salted_id("unlike the known")
    place = f"-{hashlib.sha256(target.id.encode()).hexdigest()[:4]}" if target.spec.python else ""
    place += "".join(f"-{part}" for part in target.record.variant)
    finding = Finding(
        identity,
        entry.op,
        target.id,
        entry.aspect,
        fault.verdict,
        cause.known,
        f"repro/{target.framework}-{target.version}{place}-{entry.op}-{identity}.py",
        mode=target.mode,
        only_in_mode=bool(entry.modes),
        trigger=cause.trigger.texts,
        words=cause.trigger.words,
        ordinary=is_ordinary(trial),
        symptoms=entry.symptoms,
        messages=entry.messages,
        summary=summary(seen),
        dtypes=sorted(cause.dtypes | {trial.case.dtype}),
        cases=cause.cases,
        error=cause.error,
        numbers=case_sets.encode(cause.numbers),
        erratic=entry.erratic or (entry.stateful and not trial.case.after),
        note=entry.note,
        link=entry.link,
        remarks=cause.remarks + _fitting_conventions(seen, runner),
    )
    _show_case(finding, seen)
    finding.outcomes = [outcome(runner, trial, seen.reply, fault.aspect, fault.label, _start(fault))]
    for other, their_causes in others.items():
        same = other.conventions == trial.conventions and trial.case.repeats == 1 and not trial.case.after
        theirs = trial if same else other.trial(replace(trial.case, repeats=1, after=None))
        reply = other.reply_to(theirs, _patience(cause, theirs, their_causes))
        finding.outcomes.append(outcome(other, theirs, reply, fault.aspect, fault.label, _start(fault)))
    overlapping = [
        other.modelled(trial)
        for other in causes
        if not cause.known and other.model and other.entry.aspect == fault.aspect and fault.mask is not None
        if fault.only(other.trigger.explains(trial, fault))
        and other.modelled(trial).side(fault.aspect).packed[0][1] == trial.side(fault.aspect).packed[0][1]
        and not apportion(seen, [other], runner.traits)[0]
    ]
    first_line = printable(finding.summary.partition("\n")[0])
    where = " ".join([target.framework, target.version, *target.record.variant])
    headline = f"{entry.op} on {where}, {finding.words}: {first_line.rstrip('.')}."
    finding.script = script_for(seen, runner, headline, overlapping, erratic=entry.erratic)
    return finding


def _show_case(finding: Finding, seen: Observation) -> None:
    trial, fault, case = seen.trial, seen.fault, seen.trial.case
    finding.case, finding.elements = case_text(case), case.size
    finding.inputs = [
        tensor(label, array, NAME[array.dtype], layout=case.layouts.get(label, ""))
        for label, array in trial.arrays.items()
    ]
    for g in trial.gradients.cotangents if trial.gradients else ():
        if g is not None and trial.gradients:
            finding.inputs.append(
                tensor(COTANGENT, g, NAME[g.dtype], layout=trial.gradients.layout_of(g) or "")
            )
    finding.options = {
        name: value_text(value, lambda array: f"<{NAME[array.dtype]} array>")
        for name, value in case.args.items()
        if name not in trial.arrays and not (type(value) is list and f"{name}[0]" in trial.arrays)
    }
    if case.invalid or not (side := trial.side(fault.aspect)).results:
        return
    i, start = side.labels.index(fault.label) if fault.label in side.labels else 0, _start(fault)
    limits, dtype = limits_of(side)[i], side.dtypes[i]
    finding.expected = tensor(side.labels[i], rounded(limits.centre, dtype), dtype, start)
    if dtype in FORMAT or limits.free.any():
        allowed = np.where(limits.free, np.inf, np.where(np.isfinite(limits.centre), limits.tight, 0))
        finding.allowed = [
            f"{each:.2g}" for each in allowed.ravel()[start : start + _WINDOW].astype(float).tolist()
        ]
