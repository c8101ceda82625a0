"""Streams the pieces of a sweep through every target. Only one chunk is in memory at a time."""

from typing import Any

import numpy as np

from opconform.cases.kit.case import Args, Case
from opconform.cases.kit.catalog import catalog
from opconform.cases.kit.declaration import Op
from opconform.checking.engine import Engine, describe
from opconform.errors import UsageError, explained
from opconform.judging.runner import Runner
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.reports.model import OpResult
from opconform.settings import Settings
from opconform.sweeping.pieces import Piece
from opconform.sweeping.target_sweep import TargetSweep
from opconform.targets.target import Target


class Sweeper:
    def __init__(self, settings: Settings) -> None:
        self._engine = Engine(settings)
        self._current: tuple[str, str] | None = None
        self._sweeps: list[TargetSweep] = []
        _keep_freed_memory()

    def close(self) -> None:
        self._engine.close()

    def start_anew(self) -> None:
        """The next piece gets fresh processes and fresh patience, even if it is of the same op."""
        self._current = None

    def sweep(self, piece: Piece) -> OpResult:
        op, targets = catalog()[piece.op], self._engine.targets(self._engine.settings.target)
        result = OpResult(describe(op))
        try:
            self._begin(op, piece.dtype, targets)
            # A framework's modes share one worker, so they take turns.
            modes = dict.fromkeys(target.mode for target in targets)
            for mode in modes:
                turn = [each for each in self._sweeps if each.runner.target.mode == mode]
                for each in turn if len(modes) > 1 else ():
                    each.runner.target.guarded(each.runner.target.renew)
                with np.errstate(all="ignore"):
                    for chunk in piece.chunks():
                        _sweep_chunk(op, piece.dtype, chunk, turn)
            result.sweeps = [each.total for each in self._sweeps]
        except Exception as error:  # a fault of ours costs this op, and is charged to no framework
            result.problems = [f"{op.name} could not be swept: {explained(error)}"]
            result.bad_usage = isinstance(error, UsageError)
            self.start_anew()
        result.targets = [target.record for target in targets]
        result.problems += [target.error for target in targets if target.error]
        return result

    def _begin(self, op: Op, dtype: str, targets: list[Target]) -> None:
        settings = self._engine.settings

        def start(target: Target) -> None:
            target.renew()
            runner = Runner(op, target, settings.timeout, settings.user_code(op, target.framework))
            self._sweeps.append(TargetSweep(runner, dtype))

        if self._current != (op.name, dtype):
            self._current, self._sweeps = (op.name, dtype), []
            for target in targets:
                target.guarded(start, target)
        for each in self._sweeps:
            each.restart()


def _keep_freed_memory() -> None:
    """Once it has freed a large block, glibc keeps smaller ones. Faulting them in anew doubles the time."""
    np.empty(1 << 24, np.uint8)


def _sweep_chunk(op: Op, dtype: str, chunk: Array, sweeps: list[TargetSweep]) -> None:
    if all(each.total.reason or each.runner.target.error for each in sweeps):
        return
    defined = _defined(op, chunk, dtype)
    case = Case(_arguments(op, defined, dtype), dtype)
    # Targets that follow the same conventions share expected values.
    shared: dict[Any, Trial] = {}
    sent = []
    for each in sweeps:
        each.total.undefined += chunk.size - defined.size
        if each.given_up or not defined.size:
            each.total.unanswered += defined.size
            continue
        trial = shared.setdefault(tuple(each.runner.conventions.values()), each.runner.trial(case))
        each.runner.target.guarded(each.runner.send, [trial])
        sent.append((each, trial))
    for trial in shared.values():
        _ = trial.values  # while the targets work
    for each, trial in sent:
        each.runner.target.guarded(each.collect, trial)


def _arguments(op: Op, x: Array, dtype: str) -> Args:
    """A reference sees widened arrays, so one that depends on their format has a `dtype` parameter."""
    own = dict(dtype=dtype) if op.signature.defaults.get("dtype") else {}
    return op.signature.completed({op.signature.names[0]: x, **own})


def _defined(op: Op, chunk: Array, dtype: str) -> Array:
    """The others are not sent, since a framework may raise on them."""
    if not op.undefined:
        return chunk
    masks = op.undefined(**_arguments(op, chunk.astype(np.float64), dtype))
    undefined = np.zeros(chunk.shape, bool)
    for mask in masks if isinstance(masks, list | tuple) else [masks]:
        undefined |= mask
    return chunk[~undefined] if undefined.any() else chunk
