"""`opconform sweep`"""

import argparse
import math

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from opconform.cases.kit.dtypes import HALVES
from opconform.cli.common import announce, console, exit_status, settings_from
from opconform.errors import Exit, UsageError
from opconform.reports.model import Results, Sweep
from opconform.reports.terminal import print_summary
from opconform.reports.text import printable
from opconform.settings import Settings
from opconform.sweeping.running import run_sweep

_LINES_OF_PROGRESS = 10


def main(options: argparse.Namespace) -> int:
    limit = options.max_ulps
    if limit is not None and not 0 <= limit < math.inf:
        raise UsageError(f"--max-ulps takes a finite number that is not negative, not {limit}")
    # A project's own dtypes and folder are meant for `opconform run`.
    dtypes, out = options.dtype or list(HALVES), options.out or "opconform-sweep"
    results = _with_progress(settings_from(options, dtype=dtypes, out=out, aspect=[], baseline="", shard=""))
    if results.sweeps:
        print_summary(console(), results, out, {})
    for problem in results.problems:
        announce(f"opconform: {problem}")
    beyond = [sweep for sweep in results.sweeps if limit is not None and _exceeds(sweep, limit)]
    for sweep in beyond:
        where = f"{sweep.op} on {results.labels[sweep.target]} in {sweep.dtype}"
        announce(printable(f"opconform: {where} is not within {limit:g} ulps on every input"))
    return exit_status(results) or (Exit.NEW_FAILURE if beyond else Exit.OK)


def _exceeds(sweep: Sweep, limit: float) -> bool:
    return sweep.ulps > limit or bool(sweep.specials or sweep.failure)


def _with_progress(settings: Settings) -> Results:
    terminal = Console(stderr=True)
    columns = BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), TextColumn("{task.description}")
    progress = Progress(*columns, console=terminal, transient=True)
    task = progress.add_task("starting")

    def on_piece(op: str, done: int, total: int) -> None:
        a_step = done * _LINES_OF_PROGRESS // total > (done - 1) * _LINES_OF_PROGRESS // total
        if terminal.is_terminal:
            progress.start()
            progress.update(task, completed=done, total=total, description=op)
        elif a_step and total >= _LINES_OF_PROGRESS:
            announce(f"swept {done / total:.0%}")

    try:
        return run_sweep(settings, announce, on_piece)
    finally:
        if terminal.is_terminal:
            progress.stop()
