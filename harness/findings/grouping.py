"""Sorts one op's faults on one target into causes: the known ones first, then new ones, shrunk."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases.kit.values import EXTREME, NON_FINITE
from opconform.findings.cause import Cause, apportion, gist, same_kind
from opconform.findings.entries import Entry
from opconform.findings.inference import infer_trigger
from opconform.findings.shrinking import Shrinker
from opconform.judging.faults import Fault, Judgement
from opconform.judging.judge import also_in, faults_in, judge
from opconform.judging.runner import Observation, Runner, observations
from opconform.judging.trial import Trial
from opconform.reports.model import VERDICTS, Aspect
from opconform.targets.process import Reply

_TRIES = {"crash": 40, "timeout": 6}
_USUAL_TRIES = 400
_FEWEST_COMPILED_TRIES = 24
_MOST_SHRUNK = 12
"""New causes for each op and target. An op with more is broken throughout, and the rest share a finding."""
_SHRINKING_TIMEOUT = 3.0


class Grouping:
    def __init__(self, runner: Runner, known: Sequence[Cause]) -> None:
        self.runner = runner
        self.own_part: Callable[[Trial, dict[Aspect, Judgement]], dict[Aspect, Judgement]] | None = None
        """Drops the failures that are another op's."""
        # The milder entry goes first, or a `wrong` one would claim its imprecise elements.
        self.causes = sorted(
            known, key=lambda cause: (not cause.in_baseline, VERDICTS.index(cause.entry.verdict))
        )
        self._unexplained: list[Observation] = []
        self._shrunk = 0

    def take(self, faults: Sequence[Observation], own_case_of: Cause | None = None) -> None:
        """The faults of one case."""
        causes = [own_case_of, *self.causes] if own_case_of else self.causes
        self._unexplained += self._claim(faults, causes, own_case_of)

    def _claim(
        self, faults: Sequence[Observation], causes: Sequence[Cause], own: Cause | None = None
    ) -> list[Observation]:
        claimed: dict[tuple[Cause, Trial], list[Observation]] = defaultdict(list)
        left = []
        for seen in faults:
            parts, rest = apportion(seen, causes, self.runner.traits)
            for cause, part in parts:
                claimed[cause, part.trial].append(part)
            left += [rest] if rest else []
        for (cause, _), parts_of_case in claimed.items():
            cause.count(parts_of_case, own_case=cause is own)
        return left

    def note_survivor(self, trial: Trial) -> None:
        for cause in self.causes:
            if cause.entry.verdict in _TRIES and not cause.survived:
                relevant = cause.entry.aspect == "value" or trial.gradients is not None
                cause.survived = relevant and cause.trigger.matches(trial)

    def settle(self, judged: dict[Aspect, list[Trial]], *, only_deaths: bool = False) -> None:
        """Finds causes for what is unexplained. `judged` holds the recent cases, passing or not."""
        while self._unexplained:
            self._unexplained.sort(key=_promise)
            first = self._unexplained[0]
            if only_deaths and first.fault.verdict not in _TRIES:
                return
            repeats = first.fault.verdict == "timeout" or self._repeats_alone(first)
            disturbing = next((cause for cause in self.causes if cause.disturbs_other_calls), None)
            if disturbing and not repeats:
                self._put_down_to(disturbing, self._unexplained.pop(0))
                continue
            cause = self._new_cause(first, judged[first.fault.aspect], repeats=repeats)
            left = self._claim(self._unexplained, [cause])
            if left and left[0].fault is first.fault:  # shrinking drifted to a cause that misses it
                cause.count([left.pop(0)])
            self._unexplained = left

    def _repeats_alone(self, seen: Observation) -> bool:
        self.runner.target.renew()
        return any(self._new_fault_like(seen, seen.trial, None) for _ in range(3))

    def _put_down_to(self, cause: Cause, seen: Observation) -> None:
        cause.cases += 1
        if cause.entry.stateful and cause.example is None and seen.fault.aspect == cause.entry.aspect:
            cause.example, cause.remarks = seen, [_why_not_alone(seen)]

    def _with_earlier_call(self, seen: Observation, recent: list[Trial]) -> Observation:
        runner, fault = self.runner, seen.fault
        if runner.target.spec.structures:  # each try would compile every case again
            return seen

        def fails(reply: Reply) -> bool:
            return any(same_kind(f, fault) for f in faults_in(seen.trial, reply, runner.traits, fault.aspect))

        earlier = list(itertools.takewhile(lambda trial: trial is not seen.trial, recent))
        culprit = runner.disturbing(earlier, seen.trial, fails)
        case = replace(seen.trial.case, after=culprit.case if culprit else None)
        return replace(seen, trial=seen.trial.varied(case))

    def _new_cause(self, first: Observation, recent: list[Trial], *, repeats: bool) -> Cause:
        fault, runner = first.fault, self.runner
        failed = {seen.trial for seen in self._unexplained if same_kind(seen.fault, fault)}
        shrunk = first
        when: list[str] = []
        if self._shrunk < _MOST_SHRUNK:
            self._shrunk += 1
            shrunk = self._shrink(first) if repeats else self._with_earlier_call(first, recent)
            evidence = [(trial, trial in failed) for trial in recent if not trial.case.invalid]
            when = infer_trigger(first.trial, shrunk.trial, shrunk.fault, evidence).texts
        entry = Entry(runner.target.framework, runner.op.name, fault.aspect, fault.verdict, when, [])
        entry.device = runner.target.spec.device
        if runner.target.mode != "eager" and not self._also_eager(shrunk):
            entry.modes = [runner.target.mode]
        cause = next((c for c in self.causes if not c.known and c.entry.id == entry.id), None)
        if cause is None:
            cause = Cause(runner.op, entry, known=False)
            cause.example, cause.pinned = shrunk, True
            cause.remarks = [] if repeats else [_why_not_alone(shrunk)]
            cause.measure(shrunk)
            entry.erratic = not repeats
            if fault.verdict in _TRIES:
                cause.survived = any(cause.trigger.matches(trial) for trial in recent if trial not in failed)
            self._absorb_narrower(cause, fault)
            self.causes.append(cause)
        cause.entry.symptoms = sorted({*cause.entry.symptoms, fault.symptom, shrunk.fault.symptom})
        if fault.symptom == "raised":
            cause.entry.messages = sorted({*cause.entry.messages, gist(fault.message)})
        return cause

    def _also_eager(self, seen: Observation) -> bool:
        eager = self.runner.eager
        faults = faults_in(
            seen.trial, eager.reply_to(seen.trial, _SHRINKING_TIMEOUT), eager.traits, seen.fault.aspect
        )
        return any(same_kind(fault, seen.fault) and np.any(also_in(seen.fault, [fault])) for fault in faults)

    def _absorb_narrower(self, cause: Cause, fault: Fault) -> None:
        """An earlier finding of the same kind whose trigger only adds conditions is a special case."""
        for other in list(self.causes):
            alike = other.example and same_kind(other.example.fault, fault) and not other.entry.messages[1:]
            if alike and not other.known and set(cause.entry.when) < set(other.entry.when):
                self.causes.remove(other)
                cause.entry.symptoms += other.entry.symptoms
                cause.cases, cause.error = cause.cases + other.cases, max(cause.error, other.error)
                cause.dtypes |= other.dtypes
                cause.numbers |= other.numbers

    def _shrink(self, first: Observation) -> Observation:
        latest, verdict = first, first.fault.verdict
        deadly = [cause.trigger for cause in self.causes if cause.is_understood_death]

        def still_fails(trial: Trial) -> bool:
            nonlocal latest
            if any(trigger.matches(trial) for trigger in deadly):
                return False
            seen = self._new_fault_like(first, trial, _SHRINKING_TIMEOUT if verdict == "timeout" else None)
            latest = seen or latest
            return seen is not None

        def fails_when_first(trial: Trial) -> bool:
            self.runner.target.renew()
            return still_fails(trial)

        tries = _TRIES.get(verdict, _USUAL_TRIES)
        if structures := self.runner.target.spec.structures:
            tries = min(tries, max(_FEWEST_COMPILED_TRIES, 3 * structures * self.runner.op.structures))
        Shrinker(first.trial, still_fails, tries).shrink()
        if not (structures or verdict in _TRIES or still_fails(latest.trial)):
            # A try that passed has hidden the fault, as when it filled a cache.
            Shrinker(latest.trial, fails_when_first, tries).shrink()
        return latest

    def _new_fault_like(self, first: Observation, trial: Trial, timeout: float | None) -> Observation | None:
        """It may turn out to be a cause that was found before, but only one that could explain `first`."""
        fault = first.fault
        known = [cause for cause in self.causes if cause.known or not cause.trigger.matches(first.trial)]
        reply = self.runner.reply_to(trial, timeout)
        judged = judge(trial, reply, self.runner.traits)
        if self.own_part and any(same_kind(each, fault) for j in judged.values() for each in j.faults):
            judged = self.own_part(trial, judged)
        for seen in observations(trial, reply, judged):
            if same_kind(seen.fault, fault) and (rest := apportion(seen, known, self.runner.traits)[1]):
                return rest
        return None


def _why_not_alone(seen: Observation) -> str:
    if seen.trial.case.after:
        return "It shows only after another call in the same process, which the script makes first."
    return "It did not repeat when run alone: it depends on memory or state that other cases left."


def _promise(seen: Observation) -> tuple[Any, ...]:
    """The worst fault first; among those, the plainest case, whose cause is likely to be the widest."""
    case = seen.trial.case
    special = any(kind in case.kinds for kind in (*NON_FINITE, *EXTREME))
    other_dtype = case.dtype != seen.trial.op.dtypes[0]
    plain = seen.fault.symptom != "value", special, other_dtype
    return -VERDICTS.index(seen.fault.verdict), case.size == 0, *plain, case.size
