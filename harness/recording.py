"""Gathers the results of a run, and keeps the results folder up to date while it goes on."""

import contextlib
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from opconform.errors import OpconformError, TargetError, UsageError
from opconform.findings.baseline import validate_baseline
from opconform.reports.folder import Folder
from opconform.reports.model import ASPECTS, FORMAT, OpResult, Results, Run
from opconform.settings import Settings
from opconform.targets.environments import Announce, interpreter
from opconform.targets.gpu import require_gpu
from opconform.targets.spec import parse_target

_SHARE_OF_TIME_FOR_SAVING = 0.01


def prepare(settings: Settings, announce: Announce, *, here: bool = True) -> None:
    """Refuses bad input before any slow work, then builds the environments. `here`: on this machine."""
    if settings.baseline_path:
        validate_baseline(settings.baseline_path)
    specs = list(map(parse_target, settings.target))
    if here and any(spec.device == "cuda" for spec in specs):
        require_gpu()
    Folder(Path(settings.out)).claim()
    for spec in dict.fromkeys(spec.eager for spec in specs):
        with contextlib.suppress(TargetError):  # the engine meets it again, and records it against the target
            interpreter(spec, announce)


class Recording:
    def __init__(self, settings: Settings, ops: Sequence[str], expected: int) -> None:
        """`ops` are those of every shard, if known; `expected` counts those of this one."""
        specs = [parse_target(target) for target in settings.target]
        run = Run(
            version("opconform"),
            datetime.now(UTC).isoformat(timespec="seconds"),
            profile=settings.profile,
            cases=settings.cases,
            ops=list(ops),
            dtypes=settings.dtype,
            aspects=[aspect for aspect in ASPECTS if aspect in settings.aspect],
            strict=settings.strict,
            known=settings.known,
            impls=settings.impl,
            shard=settings.shard_numbers,
        )
        targets = [spec.record() for spec in specs]
        self.results = Results(FORMAT, False, settings.seed, targets, [], [], run)
        self.folder = Folder(Path(settings.out))
        self.on_op: Callable[[OpResult], None] = lambda result: None
        self.notes: list[str] = []
        self._expected, self._bad_usage = expected, False
        self._started = self._next_save = time.monotonic()

    def add(self, result: OpResult) -> None:
        self.results.add(result)
        self._bad_usage |= result.bad_usage
        self.notes += [note for notes in result.notes.values() for note in notes if note not in self.notes]
        self.on_op(result)
        if (
            len(self.results.ops) < self._expected
            and (now := time.monotonic()) >= self._next_save
            and (result.cells or result.sweeps)
        ):
            with contextlib.suppress(
                OpconformError
            ):  # there may be room by the end; the last save reports it
                self._save()
            self._next_save = now + (time.monotonic() - now) / _SHARE_OF_TIME_FOR_SAVING

    def _save(self) -> None:
        self.results.run.seconds = round(time.monotonic() - self._started, 1)
        self.results.sort()
        self.folder.write(self.results)

    def finish(self, *, interrupted: bool = False) -> Results:
        results = self.results
        results.run.ops = results.run.ops or sorted(op.name for op in results.ops)
        if (missing := self._expected - len(results.ops)) > 0:
            why = "the run was interrupted" if interrupted else "the run ended early"
            results.problems.append(f"{why}: {missing} of {self._expected} ops were not checked")
        elif not results.run.shard:  # another shard may well have checked something
            results.require_a_checked_case()
        results.complete = not results.problems
        if self._bad_usage and not results.cells:  # nothing ran, so earlier results stay as they are
            raise UsageError("\n".join(results.problems))
        self._save()
        if self._bad_usage:
            raise UsageError("\n".join(results.problems))
        return results
