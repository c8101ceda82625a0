"""What several commands share. The engine is imported on demand: `report` and `merge` do without it."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from opconform.errors import Exit, UsageError, unknown
from opconform.options import RUN_OPTIONS
from opconform.reports.folder import RESULTS, read_results
from opconform.reports.model import Finding, OpResult, Results, Target
from opconform.reports.text import printable

if TYPE_CHECKING:
    from opconform.recording import Recording
    from opconform.settings import Settings

_LINES_OF_PROGRESS = 10


def console() -> Console:
    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def announce(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def exit_status(results: Results) -> Exit:
    if not results.checked_anything:
        return Exit.INCOMPLETE
    return Exit.INCOMPLETE if not results.complete else Exit.NEW_FAILURE if results.failures else Exit.OK


def given(options: argparse.Namespace) -> dict[str, Any]:
    names = [name.replace("-", "_") for name in (*RUN_OPTIONS, "workers")]
    return {name: getattr(options, name, None) for name in names}


def settings_from(options: argparse.Namespace, **overrides: object) -> "Settings":
    from opconform.settings import load_settings

    return load_settings(given(options) | overrides)


def finding_named(options: argparse.Namespace) -> tuple[Finding, Target, Results]:
    """Looks in the folder that was given, beside the script, or in the default folders."""
    from opconform.replaying import findings_named

    script = Path(options.finding)
    homes = [options.out] if options.out else [script.absolute().parents[1]] if script.is_file() else []
    homes = [Path(home) for home in homes or (settings_from(options).out, "opconform-diff")]
    folders = [
        f
        for home in homes
        for f in (home, home / "new", home / "old")
        if f.is_file() or (f / RESULTS).exists()
    ]
    runs = [read_results(folder) for folder in folders or homes[:1]]
    for results in runs:
        if findings := findings_named(results, options.finding):
            if len({finding.id for finding in findings}) > 1:
                choices = "".join(
                    f"\n  {f.id}  {f.verdict} {f.op} {f.aspect} on {f.target} {f.words}"
                    for f in findings[:20]
                )
                raise UsageError(printable(f"{options.finding!r} fits several findings; name one:{choices}"))
            return findings[0], next(t for t in results.targets if t.id == findings[0].target), results
    raise unknown(
        f"finding in {' or '.join(map(str, folders))}:",
        options.finding,
        [finding.id for results in runs for finding in results.findings],
    )


def run_with_progress(settings: "Settings", gateways: Sequence[str] = ()) -> Results:
    from opconform.running import run_catalog

    columns = (
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    terminal = Console(stderr=True)
    progress = Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal)

    def on_start(recording: "Recording", total: int) -> None:
        task = progress.add_task(f"starting {', '.join(settings.target)}", total=total)
        progress.start()

        def on_op(result: OpResult) -> None:
            done = len(recording.results.ops)
            progress.update(task, completed=done, description=result.op.name)
            a_step = done * _LINES_OF_PROGRESS // total > (done - 1) * _LINES_OF_PROGRESS // total
            if progress.disable and a_step and total >= _LINES_OF_PROGRESS and result.cells:
                announce(f"checked {done} of {total} ops")

        recording.on_op = on_op

    try:
        return run_catalog(settings, announce, on_start, gateways)
    finally:
        if not progress.disable:
            progress.stop()
