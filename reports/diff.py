"""What changed between two runs. Known divergences hide nothing here."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from opconform.reports import case_sets
from opconform.reports.model import Cell, Check, Finding, Outcome, Results, Target, Verdict

Replay = Callable[[Finding], Outcome | None]
"""Runs a finding's case on one side, or gives None where that side cannot be run."""

_GRADES = {"pass": 0, "imprecise": 1, "wrong": 2, "error": 2, "timeout": 3, "crash": 3}
_NOTABLE_RATIO, _NOTABLE_ULPS = 4.0, 2.0
_USUAL_EXPONENTS = range(-3, 3)


class Change(Struct, omit_defaults=True):
    op: str
    old: str
    new: str
    """What each side does: a verdict, a convention, a support or an error in ulps."""
    detail: str
    framework: str = ""
    aspect: str = ""
    id: str = ""
    """The finding that shows it."""
    finding_target: str = ""
    summary: str = ""
    repro: str = ""
    target: str = ""
    """The label of the side that has the finding, or else of the new side."""


class Diff(Struct):
    regressions: list[Change]
    fixes: list[Change]
    conventions: list[Change]
    accuracy: list[Change]
    support: list[Change]
    not_compared: list[Change]
    old: list[str]
    new: list[str]
    complete: bool
    problems: list[str]


SECTIONS = {
    "regressions": "Regressions",
    "fixes": "Fixes",
    "conventions": "Changed conventions",
    "accuracy": "Changes in accuracy",
    "support": "Support gained or lost",
    "not_compared": "Not compared",
}


class Side:
    """One target of one run."""

    def __init__(self, role: str, results: Results, target: Target, folder: Path, replay: Replay) -> None:
        self.role, self.target, self.folder, self.replay = role, target, folder, replay
        # An interpreter or a file of the user's can change under its name.
        released = "@" not in target.id and not results.run.impls
        self.build = (target.label, target.settings) if released else role
        self.findings = [finding for finding in results.findings if finding.target == target.id]
        self.checks = {check.op: check for check in results.checks if check.target == target.id}
        self.digests = {op.name: op.digest for op in results.ops}
        self.digests |= {op: check.digest for op, check in self.checks.items() if check.digest}
        self.cells = {(c.op, c.dtype, c.aspect): c for c in results.cells if c.target == target.id}
        self.by_op: dict[str, list[Finding]] = defaultdict(list)
        for finding in self.findings:
            self.by_op[finding.op].append(finding)

    def change(self, op: str, old: str, new: str, detail: str, **more: str) -> Change:
        return Change(op, old, new, detail, self.target.framework, target=self.target.label, **more)

    def cases_better_than(self, finding: Finding) -> int:
        """The generated cases that it judged, and found less wrong than that finding."""
        check = self.checks.get(finding.op)
        better = case_sets.decode(check.judged.get(finding.aspect, "")) if check else 0
        for own in self.by_op[finding.op]:
            if own.aspect == finding.aspect and not _better(own.verdict, finding.verdict):
                better &= ~case_sets.decode(own.numbers)
        return better


def _better(verdict: Verdict, than: Verdict) -> bool:
    return verdict in _GRADES and _GRADES[verdict] < _GRADES[than]


def paired(old: Results, new: Results) -> list[tuple[Target, Target]]:
    """Targets of one id, then the only ones that are alike, less and less so, then the only ones at all."""
    left, right, pairs = list(old.targets), list(new.targets), []
    keys: list[Callable[[Target], str]] = [
        lambda t: t.id,
        lambda t: f"{t.framework} {t.device} {t.mode}",
        lambda t: f"{t.framework} {t.mode}",
        lambda t: t.framework,
    ]
    for key in keys + [lambda t: ""] * (len(left) == len(right) == 1):
        for target in list(left):
            theirs = [each for each in right if key(each) == key(target)]
            if len(theirs) == 1 and sum(key(each) == key(target) for each in left) == 1:
                pairs.append((target, theirs[0]))
                left.remove(target)
                right.remove(theirs[0])
    return pairs


def _other_side(finding: Finding, own: Side, other: Side) -> tuple[str, str]:
    """Whether the other side is "better", the "same" or "unknown" on a finding, and what it does."""
    both = any(each.id == finding.id and each.verdict == finding.verdict for each in other.by_op[finding.op])
    one_build = own.build == other.build
    same_cases = bool(own.digests.get(finding.op)) and own.digests.get(finding.op) == other.digests.get(
        finding.op
    )
    numbers = case_sets.decode(finding.numbers) if same_cases else 0
    # Some faults read stale memory, and need not show in the same cases twice.
    unsteady = finding.erratic or (both and one_build and finding.known)
    passing = 0 if unsteady else (numbers & other.cases_better_than(finding)).bit_count()
    outcome = None if both and one_build else other.replay(finding)
    if outcome:
        finding.outcomes.append(outcome)
    if (
        outcome
        and _better(outcome.verdict, finding.verdict)
        and not (one_build or (both and finding.erratic))
    ):
        return "better", outcome.verdict
    if passing:
        whole = passing == numbers.bit_count()
        return "better", "pass" if whole else f"better on {passing} of its {numbers.bit_count()} cases"
    check = other.checks.get(finding.op)
    judged_there = numbers & case_sets.decode(check.judged.get(finding.aspect, "")) if check else 0
    fails_there = (
        outcome and outcome.verdict != "unsupported" and not _better(outcome.verdict, finding.verdict)
    )
    if (
        both
        or fails_there
        or (judged_there and not finding.erratic)
        or (finding.known and own.target.label == other.target.label)
    ):
        return "same", finding.verdict
    return "unknown", "unsupported" if outcome and outcome.verdict == "unsupported" else "not checked"


def _runs(cell: Cell | None) -> bool:
    return cell is not None and cell.verdict != "unsupported"


def _support(old: Side, new: Side, diff: Diff) -> None:
    changed: dict[tuple[str, bool], list[Cell]] = defaultdict(list)
    for key in old.cells.keys() & new.cells.keys():
        if _runs(old.cells[key]) != _runs(new.cells[key]):
            lacking = new.cells[key] if _runs(old.cells[key]) else old.cells[key]
            changed[key[0], _runs(old.cells[key])].append(lacking)
    for (op, lost), cells in sorted(changed.items()):
        values = {cell.dtype for cell in cells if cell.aspect == "value"}
        what = sorted(values) + sorted(f"{cell.dtype} gradient" for cell in cells if cell.dtype not in values)
        was, now = ("supported", "unsupported") if lost else ("unsupported", "supported")
        change = new.change(op, was, now, ", ".join(what), summary=min(c.reason for c in cells))
        diff.support.append(change)
        diff.regressions += [change] * lost


def _usual_ulps(check: Check) -> float | None:
    return max((ulps for exponent, ulps in check.ulps if exponent in _USUAL_EXPONENTS), default=None)


def _checks(old: Side, new: Side, diff: Diff) -> None:
    for op in sorted(old.checks.keys() | new.checks.keys()):
        before, after = old.checks.get(op), new.checks.get(op)
        if before is None or after is None:
            was_run, is_run = ("checked" if check else "not checked" for check in (before, after))
            diff.not_compared.append(new.change(op, was_run, is_run, "only one side ran it"))
            continue
        for keyword in sorted(before.conventions.keys() & after.conventions.keys()):
            was, now = before.conventions[keyword], after.conventions[keyword]
            if was.variant != now.variant:
                diff.conventions.append(new.change(op, was.variant, now.variant, keyword, summary=now.source))
        first, second = _usual_ulps(before), _usual_ulps(after)
        if (
            first is not None
            and second is not None
            and old.digests[op] == new.digests[op]
            and old.build != new.build
        ):
            low, high = sorted((first, second))
            if high > _NOTABLE_RATIO * low and high - low > _NOTABLE_ULPS:
                detail = "the largest float32 error on inputs from 0.001 to 1000"
                diff.accuracy.append(new.change(op, f"{first:g} ulps", f"{second:g} ulps", detail))


def compare(old: Side, new: Side, diff: Diff) -> None:
    """Adds the changes between two sides, and to each finding what the other side gave on its case."""
    for own, other, changes in ((new, old, diff.regressions), (old, new, diff.fixes)):
        for finding in own.findings:
            standing, theirs = _other_side(finding, own, other)
            if standing != "same":
                was, now = (theirs, finding.verdict) if own is new else (finding.verdict, theirs)
                (changes if standing == "better" else diff.not_compared).append(
                    own.change(
                        finding.op,
                        was,
                        now,
                        finding.words,
                        aspect=finding.aspect,
                        id=finding.id,
                        finding_target=f"{own.role}:{finding.target}",
                        summary=finding.note or finding.summary,
                        repro=str(own.folder / finding.repro),
                    )
                )
    _support(old, new, diff)
    _checks(old, new, diff)
