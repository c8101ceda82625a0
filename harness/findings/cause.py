"""One cause of failures, known or newly found, and the faults that it has claimed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases.kit.case import Case
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.dtypes import ALL
from opconform.cases.kit.literal import parse_case
from opconform.errors import UsageError, one_of
from opconform.findings.entries import Entry, model_named
from opconform.findings.trigger import Trigger
from opconform.judging.comparison import actual_arrays
from opconform.judging.faults import SYMPTOMS, Fault
from opconform.judging.judge import also_in, faults_in, results_in
from opconform.judging.runner import Observation
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.reports.model import VERDICTS
from opconform.targets.target import Traits

DEATHS_TO_UNDERSTAND = 3
KNOWN_HANG = 0.15
"""Seconds after which a small case of a known hang counts as hanging still."""
_DETAILS = re.compile(
    r"[-+]?\b(0x[0-9a-f]+|\d[\d.e+-]*)|\b(" + "|".join(ALL) + r"|B?Float\d*|Double|Half)\b|[\[\](){},]"
)


def gist(message: str) -> str:
    """An exception's first line without the numbers and dtypes that differ from case to case."""
    return " ".join(_DETAILS.sub(" ", message.strip().partition("\n")[0][:400]).split())[:80]


def same_kind(fault: Fault, other: Fault) -> bool:
    """One slip can put a wrong number in one element and NaN in the next, so those count as one kind."""
    if (fault.aspect, fault.verdict) != (other.aspect, other.verdict):
        return False
    if fault.mask is not None and other.mask is not None:
        return True
    return fault.symptom == other.symptom and (
        fault.symptom != "raised" or gist(fault.message) == gist(other.message)
    )


class Cause:
    def __init__(self, op: Op, entry: Entry, *, known: bool, in_baseline: bool = False) -> None:
        self.entry, self.known, self.in_baseline = entry, known, in_baseline
        self.trigger = Trigger(op, entry.when)
        self.model = replace(op, reference=model_named(entry.model, op.family)) if entry.model else None
        entry.symptoms = [one_of("symptom", symptom, SYMPTOMS) for symptom in entry.symptoms]
        self.case = _own_case(op, entry)
        self.example: Observation | None = None
        self.pinned = False
        """The example is a shrunk case, and no other may take its place."""
        self.survived = False
        """Whether a case that the trigger matches has left the process alive."""
        self.hangs_outside_selection = False
        """Its own case hung, but has a dtype or an aspect that the run does not report on."""
        self.cases, self.error = 0, 0.0
        self.numbers: set[int] = set()
        self.dtypes: set[str] = set()
        self.remarks: list[str] = []

    @property
    def is_understood_death(self) -> bool:
        """Whether more cases that its trigger matches would only cost restarts, or damage other cases."""
        entry = self.entry
        if entry.verdict not in ("crash", "timeout") or not entry.when:
            return False
        if (self.known and entry.erratic) or (self.example and self.example.trial.case.repeats > 1):
            return True
        enough = DEATHS_TO_UNDERSTAND if entry.verdict == "crash" else 1 if self.known else 2
        return (self.cases >= enough or self.hangs_outside_selection) and not self.survived

    @property
    def disturbs_other_calls(self) -> bool:
        return self.known and (self.entry.stateful or (self.entry.erratic and self.entry.verdict == "crash"))

    def explains(self, seen: Observation, traits: Traits) -> Any:
        """A boolean, or a mask of the fault's result."""
        entry, fault = self.entry, seen.fault
        milder = entry.verdict == "wrong" and fault.verdict == "imprecise"
        if entry.stateful and not seen.trial.case.after:
            return False
        if fault.aspect != entry.aspect or fault.symptom not in entry.symptoms:
            return False
        if fault.verdict != entry.verdict and not milder:
            return False
        if entry.messages and not any(m in fault.message or m in gist(fault.message) for m in entry.messages):
            return False
        explained = self.trigger.explains(seen.trial, fault)
        if entry.max_error < 1 and fault.symptom == "value":
            explained = explained & ~(_errors(seen) > entry.max_error)
        if self.model is None or fault.only(explained) is None:
            return explained
        unlike = faults_in(self.modelled(seen.trial), seen.reply, traits, fault.aspect)
        # A model says what is computed, not how accurately.
        unlike = [other for other in unlike if other.verdict != "imprecise" or fault.verdict == "imprecise"]
        return explained & ~np.asarray(also_in(fault, unlike))

    def modelled(self, trial: Trial) -> Trial:
        assert self.model
        if self.entry.model not in trial.facts:
            trial.facts[self.entry.model] = Trial(self.model, trial.case, trial.conventions)
        return trial.facts[self.entry.model]

    def measure(self, seen: Observation) -> None:
        if seen.fault.symptom == "value" and not self.known:
            self.error = max(self.error, float(np.nanmax(_errors(seen)[seen.fault.mask], initial=0)))

    def count(self, claimed: Sequence[Observation], *, own_case: bool = False) -> None:
        """Takes what it explains of one case."""
        case = claimed[0].trial.case
        self.cases += 1
        self.dtypes.add(case.dtype)
        if case.number is not None:
            self.numbers.add(case.number)
        for seen in claimed:
            self.measure(seen)
        best = min(claimed, key=_rank)
        if own_case and best.fault.verdict == self.entry.verdict:
            self.example, self.pinned = best, True
        elif not self.pinned and (self.example is None or _rank(best) < _rank(self.example)):
            self.example = best


def _errors(seen: Observation) -> Array:
    side = seen.trial.side(seen.fault.aspect)
    i = side.labels.index(seen.fault.label)
    actual = actual_arrays(side, results_in(seen.reply, seen.fault.aspect))[i].astype(np.float64) / 2
    expected = side.results[i].astype(np.float64) / 2
    return np.asarray(np.abs(actual - expected) / (np.abs(actual) + np.abs(expected)))


def _rank(seen: Observation) -> tuple[int, int]:
    return -VERDICTS.index(seen.fault.verdict), seen.trial.case.size


def _own_case(op: Op, entry: Entry) -> Case | None:
    if not entry.case:
        return None
    try:
        return parse_case(entry.case, op.signature.completed)
    except ValueError as error:
        raise UsageError(f"cannot read the case of a {op.name} entry: {error}") from error


def apportion(
    seen: Observation, causes: Sequence[Cause], traits: Traits
) -> tuple[list[tuple[Cause, Observation]], Observation | None]:
    """Each cause's part of a fault, and the part that none explains."""
    parts = []
    for cause in causes:
        explained = cause.explains(seen, traits)
        if part := seen.fault.only(explained):
            parts.append((cause, replace(seen, fault=part)))
            rest = None if seen.fault.mask is None else seen.fault.only(~np.asarray(explained))
            if rest is None:
                return parts, None
            seen = replace(seen, fault=rest)
    return parts, seen
