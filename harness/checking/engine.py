"""The engine: generates an op's cases once, and checks them on every target."""

import gc
import hashlib
import inspect
import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from opconform.cases.kit.case import Case
from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.checking.examples import vetted
from opconform.checking.own_ops import require_sound
from opconform.checking.selection import distinct_cases, explicit_case
from opconform.checking.separation import separations
from opconform.checking.target_check import TargetCheck
from opconform.errors import UsageError, explained
from opconform.findings.entries import read_entries
from opconform.judging.trial import Trial
from opconform.reports.model import EVERY_TARGET, OpInfo, OpResult
from opconform.settings import Settings
from opconform.targets.spec import TargetSpec, parse_target
from opconform.targets.target import Session, Target
from opconform.targets.user_code import Impl

_BATCH_CASES = 1024
_BATCH_ELEMENTS = 2_000_000


def describe(op: Op) -> OpInfo:
    signature = inspect.signature(op.reference)
    bare = [
        p.replace(annotation=p.empty) for p in signature.parameters.values() if p.name in op.signature.names
    ]
    call = f"{op.name}{inspect.Signature(bare)}"
    return OpInfo(op.name, op.family, call, op.definition, op.differentiable, op.signature.conventions)


class Engine:
    def __init__(self, settings: Settings, only: Sequence[Op] = ()) -> None:
        """`only` promises that no other op will be checked, which lets targets start sooner."""
        self.settings, self._only = settings, only
        self._baseline = read_entries(settings.baseline_path) if settings.baseline_path else []
        self._targets: dict[str, Target] = {}

    def close(self) -> None:
        for target in self._targets.values():
            target.close()

    def targets(self, ids: Sequence[str]) -> list[Target]:
        """Started on first use. One that did not start has its `error` set."""
        for id in ids:
            if id not in self._targets:
                spec = parse_target(id)
                self._targets[id] = Target(spec, self._session(spec, list({*ids, *self.settings.target})))
        for id in ids:
            self._targets[id].connect()
        return [self._targets[id] for id in ids]

    def _session(self, spec: TargetSpec, ids: Sequence[str]) -> Session:
        started = (target.session for target in self._targets.values() if target.spec.eager == spec.eager)
        return next(started, None) or Session(
            spec, [s.mode for s in map(parse_target, ids) if s.eager == spec.eager], self._only
        )

    def check(self, op: Op, target_ids: Sequence[str]) -> OpResult:
        result = OpResult(describe(op))
        targets = self.targets(target_ids)
        with np.errstate(all="ignore"), _rare_collections():
            try:
                self._check(op, [target for target in targets if not target.error], result)
            except Exception as error:  # a fault of ours costs this op, and is charged to no framework
                result = OpResult(result.op, problems=[f"{op.name} could not be checked: {explained(error)}"])
                result.bad_usage = isinstance(error, UsageError)
                for target in targets:
                    target.guarded(target.renew)
        result.targets = [target.record for target in targets]
        result.problems += dict.fromkeys(target.error for target in targets if target.error)
        return result

    def _check(self, op: Op, targets: Sequence[Target], result: OpResult) -> None:
        if op.is_users:
            require_sound(op)
        if op.is_users or not op.generated:
            examples, result.notes[EVERY_TARGET] = vetted(op)
        else:
            examples = [explicit_case(op, args) for args in op.examples]
        checks = [TargetCheck(op, target, self.settings, self._baseline, examples) for target in targets]
        running = [check for check in checks if check.dtypes]
        impls = [check.runner.impl for check in running if check.runner.impl]
        # Asking a target that compiles what it gives on every finding would cost more than its own check.
        quick = [check for check in checks if check.plan.structures is None and check.target.mode == "eager"]
        for turn in _turns(checks):
            digest = self._run(op, examples, [check for check in turn if check.dtypes], impls)
            result.op.digest = result.op.digest or digest
            for check in turn:
                others = [other for other in quick if other is not check and not other.target.error]
                check.target.guarded(check.report, result, others, digest)
        in_use: dict[str, Sequence[str]] = {
            keyword: [
                variant
                for variant in variants
                if any(c.runner.conventions[keyword] == variant for c in running)
            ]
            for keyword, variants in op.signature.conventions.items()
        }
        result.op.separations = list(separations(op if op.generated else catalog()[op.name], in_use))

    def _run(
        self, op: Op, examples: Sequence[Case], checks: Sequence[TargetCheck], impls: Sequence[Impl]
    ) -> str:
        """Returns a digest of the cases."""
        if not checks:
            return ""
        digest = hashlib.sha256()
        for check in checks:
            check.target.guarded(check.replay_known)
        for batch in _batches(distinct_cases(op, examples, self.settings, digest, impls, checks[0].plan)):
            # Targets that follow the same conventions share expected values.
            shared: dict[Any, list[Trial]] = {}
            for check in checks:
                key = tuple(check.runner.conventions.values())
                if key not in shared:
                    shared[key] = [check.runner.trial(case) for case in batch]
                check.target.guarded(check.send, shared[key])
            for check in checks:
                check.target.guarded(check.collect)
        return digest.hexdigest()[:16]


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A batch is many small objects that all stay alive, which the collector would walk again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _turns(checks: Sequence[TargetCheck]) -> list[list[TargetCheck]]:
    """Checks run side by side if they take the same cases and do not share a worker."""
    turns: list[list[TargetCheck]] = []
    for check in sorted(checks, key=lambda check: check.plan.structures is not None):
        fitting = (
            turn
            for turn in turns
            if turn[0].plan == check.plan and all(c.target.session is not check.target.session for c in turn)
        )
        if turn := next(fitting, None):
            turn.append(check)
        else:
            turns.append([check])
    return turns


def _batches(cases: Iterator[Case]) -> Iterator[list[Case]]:
    while True:
        batch, elements = [], 0
        for case in itertools.islice(cases, _BATCH_CASES):
            batch.append(case)
            if (elements := elements + case.size) > _BATCH_ELEMENTS:
                break
        if not batch:
            return
        yield batch
