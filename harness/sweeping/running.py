"""Runs a sweep, and records each op once all its pieces are in."""

from collections.abc import Callable, Sequence
from contextlib import closing

from opconform.errors import OpconformError
from opconform.recording import Recording, prepare
from opconform.reports.model import SWEEP, OpResult, Results, Sweep
from opconform.running import worker_count
from opconform.settings import Settings
from opconform.sweeping.measuring import absorb
from opconform.sweeping.pieces import number_of_values, pieces_of, unary_ops
from opconform.sweeping.spreading import swept
from opconform.targets.environments import Announce

OnPiece = Callable[[str, int, int], None]
"""Called with a piece's op, the number of pieces that are done, and the number of all."""


def run_sweep(settings: Settings, announce: Announce, on_piece: OnPiece) -> Results:
    by_op = {op.name: pieces_of(op, settings.dtype) for op in unary_ops(settings)}
    pieces = [piece for own in by_op.values() for piece in own]
    processes = worker_count(settings, len(pieces))
    prepare(settings, announce)
    recording = Recording(settings, list(by_op), len(by_op))
    recording.results.run.profile = SWEEP
    parts = []
    try:
        with closing(swept(pieces, settings, processes)) as results:
            for done, part in enumerate(results, 1):
                parts.append(part)
                on_piece(part.op.name, done, len(pieces))
                if len(parts) == len(by_op[part.op.name]) or part.bad_usage:
                    recording.add(_joined(parts))
                    parts = []
                if part.bad_usage:
                    break
    except KeyboardInterrupt:
        return recording.finish(interrupted=True)
    except OpconformError as error:
        recording.results.problems.append(str(error))
    return recording.finish()


def _joined(parts: Sequence[OpResult]) -> OpResult:
    """A sweep that a problem cut short is left out: its largest error would not be the largest."""
    totals: dict[tuple[str, str], Sweep] = {}
    for sweep in (sweep for part in parts for sweep in part.sweeps):
        fresh = Sweep(sweep.op, sweep.target, sweep.dtype, conventions=sweep.conventions)
        absorb(totals.setdefault((sweep.dtype, sweep.target), fresh), sweep)
    return OpResult(
        parts[0].op,
        targets=[target for part in parts for target in part.targets],
        problems=[problem for part in parts for problem in part.problems],
        bad_usage=parts[-1].bad_usage,
        sweeps=[
            Sweep(each.op, each.target, each.dtype, each.reason) if each.reason else each
            for each in totals.values()
            if each.reason or each.measured + each.undefined + each.unanswered == number_of_values(each.dtype)
        ],
    )
