"""The CPU time of the commands that work on results, as the results grow."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec
from grown_results import grown, only
from msgspec.structs import replace

from opconform.reports.folder import RESULTS, read_results
from opconform.reports.model import Results

_SHARDS = 4


def cpu_seconds(arguments: list[str], folder: Path) -> float:
    command = [sys.executable, "-m", "opconform", *arguments]
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) > 1:
        sys.exit(f"opconform {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime


def commands_on(results: Results, scratch: Path) -> dict[str, list[str]]:
    """Stores what each command reads. The diff has half of the findings fixed, and accept has all as new."""

    def store(name: str, stored: Results) -> str:
        (scratch / name).mkdir()
        (scratch / name / RESULTS).write_bytes(msgspec.json.encode(stored))
        return name

    def shard(i: int) -> Results:
        own = only(results, set(results.run.ops[i::_SHARDS]))
        return replace(own, run=replace(results.run, shard=(i + 1, _SHARDS)))

    old, new = store("old", results), store("new", replace(results, findings=results.findings[::2]))
    unknown = store("unknown", replace(results, findings=[replace(f, known=False) for f in results.findings]))
    return {
        "report": ["report", old],
        "report again": ["report", old],
        "diff": ["diff", old, new, "--no-replay"],
        "merge": ["merge", "--out", "merged", *(store(f"shard{i}", shard(i)) for i in range(_SHARDS))],
        "accept": ["accept", unknown],
        "accept again": ["accept", unknown],
    }


def main() -> None:
    for results in grown(__doc__):
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            commands, start = commands_on(replace(results, complete=True), scratch), time.process_time()
            read_results(scratch / "old")
            print(f"  reading: {time.process_time() - start:.2f} CPU-s")
            for title, arguments in {"--help": ["--help"], **commands}.items():
                print(f"  {title}: {cpu_seconds(arguments, scratch):.2f} CPU-s", flush=True)


if __name__ == "__main__":
    main()
