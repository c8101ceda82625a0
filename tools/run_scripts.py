"""Runs a results folder's scripts in their targets' environments, and names any that miss their fault.

Each target's framework is imported once, and each script runs in a fork of that process.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from opconform.reports.folder import read_results
from opconform.reports.model import Finding
from opconform.targets.environments import interpreter
from opconform.targets.spec import parse_target

_FORKING = """
import importlib, json, os, runpy, signal, sys, tempfile
alarm = signal.alarm
signal.alarm = lambda seconds: alarm(min(seconds, int(sys.argv[2])))
importlib.import_module({"torch": "torchvision"}.get(sys.argv[1], sys.argv[1]))  # it imports torch, and more
for script in json.load(sys.stdin):
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        if (child := os.fork()) == 0:
            os.dup2(log.fileno(), 1), os.dup2(log.fileno(), 2)
            try:
                runpy.run_path(script, run_name="__main__")
                status = 0
            except SystemExit as stop:
                print(stop.code)
                status = int(bool(stop.code))
            except BaseException as error:
                print("UNCAUGHT", type(error).__name__, error)
                status = 1
            sys.stdout.flush()
            os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        log.seek(0)
        print("RESULT", json.dumps([status, log.read()]), flush=True)
"""


def run_scripts(target: str, scripts: Sequence[Path], patience: int = 3600) -> list[tuple[int, str]]:
    """Each script's exit status and output. One that waits for a hang gives up after `patience` seconds."""
    spec = parse_target(target)
    command = [interpreter(spec), "-I", "-c", _FORKING, spec.name, str(patience)]
    environment = {
        **os.environ,
        **spec.framework.variables,
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    paths = json.dumps([str(script) for script in scripts])
    output = subprocess.run(
        command, input=paths, capture_output=True, text=True, env=environment, check=True
    ).stdout
    return [tuple(json.loads(line[7:])) for line in output.splitlines() if line.startswith("RESULT ")]


def shows_its_fault(finding: Finding, status: int, output: str) -> bool:
    """A script that is itself broken exits 1 too, so an uncaught exception must be the finding's own."""
    if "UNCAUGHT" in output:
        kind, _, text = finding.outcomes[0].message.partition(": ")
        return status == 1 and (
            f"UNCAUGHT {kind} " in output or f" {text[:20]}" in output.partition("UNCAUGHT")[2]
        )
    return status == 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    folder = parser.parse_args().results
    results, failed = read_results(folder), 0
    for target in results.targets:
        findings = [finding for finding in results.findings if finding.target == target.id]
        outcomes = (
            run_scripts(target.id, [folder / finding.repro for finding in findings]) if findings else []
        )
        for finding, (status, output) in zip(findings, outcomes, strict=True):
            if finding.erratic and status == 0:  # a fork's heap is laid out otherwise than a new process's
                command = [interpreter(parse_target(target.id)), "-I", folder / finding.repro]
                status = subprocess.run(command, capture_output=True).returncode
            if not shows_its_fault(finding, status, output):
                failed += 1
                print(f"{folder / finding.repro} exits {status}:\n{output[-400:]}")
    print(f"{len(results.findings) - failed} of {len(results.findings)} scripts show their fault")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
