"""Runs opconform as its users do."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

from opconform.reports.model import fails

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Finished:
    status: int
    out: str
    err: str
    folder: Path

    @property
    def results(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not strict JSON")

        return json.loads((self.folder / "results.json").read_text(), parse_constant=refuse)

    @property
    def failures(self):
        return [f for f in self.results["findings"] if not f["known"] and f["verdict"] != "imprecise"]


def command(*arguments, module="opconform"):
    return [sys.executable, "-m", module, *map(str, arguments)]


def opconform(*arguments, cwd, module="opconform", **variables):
    arguments = [str(argument) for argument in arguments]
    done = subprocess.run(
        command(*arguments, module=module),
        cwd=cwd,
        capture_output=True,
        text=True,
        env=os.environ | variables,
    )
    out = arguments[arguments.index("--out") + 1] if "--out" in arguments else "opconform-results"
    return Finished(done.returncode, done.stdout, done.stderr, Path(cwd, out))


def new_failures(result):
    return [finding for finding in result.findings if fails(finding.verdict) and not finding.known]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
