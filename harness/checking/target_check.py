"""One op on one target, batch by batch."""

from collections.abc import Sequence
from functools import partial

from opconform.adapters import wire
from opconform.cases.kit.case import Case
from opconform.cases.kit.declaration import Op
from opconform.checking.examples import ExampleLog
from opconform.checking.inheritance import Inheritance
from opconform.checking.known import known_causes
from opconform.checking.presentation import finding_of
from opconform.checking.selection import Plan
from opconform.checking.tally import ErrorCurve, Tally
from opconform.findings.cause import DEATHS_TO_UNDERSTAND, KNOWN_HANG, Cause
from opconform.findings.entries import Entry
from opconform.findings.grouping import Grouping
from opconform.judging.judge import judge
from opconform.judging.runner import Runner, observations
from opconform.judging.trial import Trial
from opconform.reports import case_sets
from opconform.reports.model import Aspect, Check, Fixed, OpResult
from opconform.settings import Settings
from opconform.targets.process import TIMEOUT, Reply, is_fatal
from opconform.targets.target import Target

_MOST_DEATHS = 60
_MOST_HANGS = 4


class TargetCheck:
    def __init__(
        self, op: Op, target: Target, settings: Settings, baseline: Sequence[Entry], examples: Sequence[Case]
    ) -> None:
        self.op, self.target, self._settings = op, target, settings
        self.plan = Plan(target.spec.structures or op.thrifty, vast=target.mode == "eager")
        target.renew()
        self.runner = Runner(
            op, target, settings.timeout, settings.user_code(op, target.framework), named=settings.names(op)
        )
        self._tally, self._curve = Tally(op.name, target.id, target.mode), ErrorCurve()
        self._aspects = settings.aspects_of(op)
        self.dtypes = []
        self._log = ExampleLog(op.name, target.record.label)
        for dtype in settings.dtypes_of(op):
            own = [case for case in examples if case.dtype == dtype]
            if not (op.generated or own):
                continue
            if reason := self.runner.gap(dtype) or self._unasked(dtype):
                self._log.left_out(own, reason)
                for aspect in settings.aspects_of(op, dtype):
                    self._tally.cell(dtype, aspect).reason = reason
            else:
                self.dtypes.append(dtype)
        known = partial(known_causes, self.runner, baseline, with_shipped=settings.known)
        self._grouping = Grouping(self.runner, known(op))
        self._inheritance = Inheritance(self.runner, known)
        if self.runner.support == "composed":
            self._grouping.own_part = self._inheritance.own_part
        self._replayed: list[Cause] = []
        self._recent: dict[Aspect, list[Trial]] = {}
        self._deaths = self._hangs = self._skipped = 0

    def _unasked(self, dtype: str) -> str | None:
        """With no native op to go by, nothing says which other dtypes a user's function can have."""
        guessing = self.runner.impl and self.target.support(self.op.name) != "native" and not self.op.impl
        if guessing and not self._settings.dtype and dtype not in (self.op.dtypes[0], "float64"):
            return "your function is checked in this dtype only when --dtype names it"
        return None

    def _unvaried(self) -> list[str]:
        impl = self.runner.impl
        if not impl or not (names := [name for name in self.op.signature.defaults if not impl.takes(name)]):
            return []
        return [f"your {self.op.name} does not name {' or '.join(names)}, so only the default is checked"]

    def send(self, trials: Sequence[Trial]) -> None:
        self._recent = {"value": [], "gradient": []}
        native = self.runner.support == "native" and self.target.mode == "eager"
        self._send([t for t in trials if t.case.dtype in self.dtypes and (native or not t.case.invalid)])

    def _send(self, trials: Sequence[Trial]) -> None:
        doomed = [cause for cause in self._grouping.causes if cause.is_understood_death]
        kept = (
            [trial for trial in trials if not any(cause.trigger.matches(trial) for cause in doomed)]
            if doomed
            else trials
        )
        if self._deaths >= _MOST_DEATHS or self._hangs >= _MOST_HANGS:
            kept = []
        if len(kept) < len(trials):
            self._skipped += len(trials) - len(kept)
            self._log.left_out([trial.case for trial in {*trials} - {*kept}], "such calls crash or hang")
        self.runner.send(kept)

    def collect(self) -> None:
        while True:
            answered, rest = self.runner.receive()
            for trial, reply in answered:
                self._take(trial, reply)
            if not rest:
                break
            if self._deaths >= DEATHS_TO_UNDERSTAND or self._hangs >= 2:
                self._grouping.settle(self._recent, only_deaths=True)
            self._send(rest)
        self._grouping.settle(self._recent)

    def _take(self, trial: Trial, reply: Reply, own_case_of: Cause | None = None) -> None:
        judged = judge(trial, reply, self.runner.traits)
        # A call that never returns leaves no gradient to check, so it counts whichever aspect was asked for.
        judged = {a: j for a, j in judged.items() if a in self._aspects or (j.faults and reply[1] is None)}
        if any(judgement.faults for judgement in judged.values()):
            judged = self._grouping.own_part(trial, judged) if self._grouping.own_part else judged
            self._grouping.take(observations(trial, reply, judged), own_case_of)
        self._log.take(trial.case, judged)
        for aspect, judgement in judged.items():
            self._tally.add(trial, aspect, judgement, generated=own_case_of is None)
            if not (judgement.unsupported or judgement.vacuous):
                self._recent[aspect].append(trial)
        if is_fatal(reply) and own_case_of is None:
            self._deaths += 1
            self._hangs += any(part and part[0] == TIMEOUT for part in reply)
        elif reply[0][0] != wire.UNSUPPORTED and own_case_of is None:
            self._tally.kinds.update(trial.case.kinds)
            self._curve.add(trial, reply)
            self._grouping.note_survivor(trial)

    def replay_known(self) -> None:
        """Each entry's own case shows whether it is fixed, and is its finding's example."""
        self._recent = {"value": [], "gradient": []}
        self.target.renew()
        # A shipped entry's case says nothing about a user's own function or arguments.
        shipped = self.op.generated and not self.runner.impl
        for cause in [c for c in self._grouping.causes if c.in_baseline or (c.known and shipped)]:
            # An entry about the eager CPU kernel excuses its like elsewhere, but promises nothing there.
            if not (cause.case and cause.entry.is_about(self.target.spec.device, self.target.mode)):
                continue
            trial, hangs = self.runner.trial(cause.case), cause.entry.verdict == "timeout"
            if cause.case.dtype in self.dtypes and cause.entry.aspect in self._aspects:
                reply = self.runner.reply_to(trial, KNOWN_HANG if hangs else None)
                if cause.entry.erratic:
                    self.target.renew()
                self._take(trial, reply, cause)
                if all(part is None or part[0] != wire.UNSUPPORTED for part in reply):
                    self._replayed.append(cause)
            elif hangs and self.dtypes and not cause.entry.erratic:
                # A narrower run must skip what the whole one does, or it would wait out each known hang.
                cause.hangs_outside_selection = is_fatal(self.runner.reply_to(trial, KNOWN_HANG))

    def report(self, result: OpResult, others: Sequence["TargetCheck"], digest: str) -> None:
        self._grouping.settle(self._recent)
        op, target, causes = self.op.name, self.target, self._grouping.causes
        elsewhere = {other.runner: other._grouping.causes for other in others}
        if target.mode != "eager":  # what a mode is compared with is its own framework's eager call
            elsewhere = {self.runner.eager: []}
        findings = [finding_of(cause, self.runner, causes, elsewhere) for cause in causes if cause.example]
        result.findings += {finding.id: finding for finding in reversed(findings)}.values()
        for grouping in self._inheritance.groupings.values():
            grouping.settle({"value": [], "gradient": []})
            for cause in (cause for cause in grouping.causes if not cause.known):
                cause.remarks.append(f"It was found inside the composed form of {op}.")
                result.findings.append(finding_of(cause, grouping.runner, grouping.causes, {}))
        found = {finding.id for finding in findings}
        result.fixed += [
            Fixed(cause.entry.id, op, target.id, cause.trigger.words, cause.in_baseline)
            for cause in self._replayed
            if cause.entry.id not in found and not cause.entry.erratic
        ]
        result.cells += self._tally.finished()
        if notes := self._log.notes(causes) + self._unvaried():
            result.notes[target.id] = notes
        whole_op = all(self.runner.gap(dtype) for dtype in self.op.dtypes)
        result.checks.append(
            Check(
                op,
                target.id,
                "unsupported" if whole_op else self.runner.support,
                "" if whole_op else self.runner.call,
                self.runner.followed,
                dict(sorted(self._tally.kinds.items())),
                {aspect: case_sets.encode(numbers) for aspect, numbers in self._tally.judged.items()},
                self._tally.vacuous,
                self._skipped,
                self._curve.points(),
                digest if digest != result.op.digest else "",
            )
        )
        gave_up = self._deaths >= _MOST_DEATHS or self._hangs >= _MOST_HANGS
        # A new death fails the run by itself. Known ones must not pass for a finished check.
        if gave_up and not any(not f.known and f.verdict in ("crash", "timeout") for f in findings):
            result.problems += [f"{op} on {target.id} died so often that {self._skipped} cases were not run"]
