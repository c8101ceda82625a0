"""Runs the catalog: a thin front on pytest, with none of the user's own pytest settings."""

import os
from collections.abc import Callable, Sequence
from unittest import mock

import msgspec
import pytest

from opconform.cases.kit.catalog import catalog
from opconform.errors import UsageError
from opconform.plugin.hooks import CATALOG, checking
from opconform.plugin.session import RECORDING
from opconform.recording import Recording, prepare
from opconform.reports.model import Results
from opconform.settings import Settings
from opconform.targets.environments import Announce

_UNUSED_PLUGINS = ("terminal", "cacheprovider", "faulthandler", "logging", "warnings", "unraisableexception")
_OPS_WORTH_A_WORKER = 16
_MOST_WORKERS_BY_DEFAULT = 4
"""Each starts every framework, and needs about a gigabyte."""


class _Front:
    def __init__(self, recording: Recording) -> None:
        self._recording = recording

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[RECORDING] = self._recording
        checking(config)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._recording.results.problems.append(report.longreprtext)

    def pytest_internalerror(self, excrepr: object) -> bool:
        self._recording.results.problems.append(f"a fault in opconform: {excrepr}")
        return True


def worker_count(settings: Settings, ops: int) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    match str(settings.workers).lower():
        case "none":
            return min(cores, _MOST_WORKERS_BY_DEFAULT, ops // _OPS_WORTH_A_WORKER)
        case "auto":
            return min(cores, ops)
        case number if number.isdecimal():
            return min(int(number), ops)
    raise UsageError(f"-n takes a number or 'auto', not {settings.workers!r}")


def run_catalog(
    settings: Settings,
    announce: Announce = lambda message: None,
    on_start: Callable[[Recording, int], None] = lambda recording, ops: None,
    gateways: Sequence[str] = (),
) -> Results:
    ops = [op.name for op in settings.selected(catalog().values())]
    own = settings.in_shard(ops)
    if not own:
        raise UsageError(
            f"shard {settings.shard} has no op" if ops else "no selected op has that dtype and aspect"
        )
    workers = worker_count(settings, len(own))
    prepare(settings, announce, here=not gateways)
    recording = Recording(settings, ops, len(own))
    on_start(recording, len(own))
    arguments = [
        *("--pyargs", "opconform.cases", "-c", os.devnull, f"--rootdir={CATALOG}", f"--confcutdir={CATALOG}"),
        *("--noconftest", "--assert=plain", "--capture=no", "--disable-plugin-autoload"),
        *(f"-pno:{name}" for name in _UNUSED_PLUGINS),
        *("-p", "opconform.plugin.hooks", f"--opconform-settings={msgspec.json.encode(settings).decode()}"),
    ]
    if gateways or workers > 1:
        arguments += [
            "-p",
            "xdist.plugin",
            "--dist=load",
            *(f"--tx={tx}" for tx in gateways or [f"{workers}*popen"]),
        ]
    with mock.patch.dict(os.environ, PYTEST_ADDOPTS="", PYTEST_PLUGINS=""):
        try:
            status = pytest.main(arguments, plugins=[_Front(recording)])
        except KeyboardInterrupt:
            status = pytest.ExitCode.INTERRUPTED
    for note in recording.notes:
        announce(f"opconform: {note}")
    return recording.finish(interrupted=status == pytest.ExitCode.INTERRUPTED)
