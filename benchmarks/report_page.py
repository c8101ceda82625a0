"""The report page's size and speed, and the time of `report`, `diff` and `merge`, as the results grow."""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from opconform.reports import html
from opconform.reports.folder import RESULTS, read_results
from opconform.reports.model import Finding, Results

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from browser import chromium

# Reading the height forces layout, so the time covers all but painting.
_FILTER = """([name, value]) => {
  const control = document.querySelector(`[name=${name}]`);
  const start = performance.now();
  if (control.type === "checkbox") control.checked = Boolean(value); else control.value = value;
  control.dispatchEvent(new Event(name === "q" ? "input" : "change"));
  document.body.offsetHeight;
  return performance.now() - start;
}"""
_FILTERS = [
    ("q", "s"),
    ("q", "soft"),
    ("q", "nan"),
    ("verdict", "failing"),
    ("dtype", "float16"),
    ("status", "known"),
    ("differ", "1"),
]
_SHARDS = 4


def _copied(finding: Finding, suffix: str) -> Finding:
    """With texts of its own, since the page stores equal texts once."""
    texts = {name: getattr(finding, name) + suffix for name in ("op", "id", "words", "summary", "note")}
    return replace(finding, repro=finding.repro.replace(".py", f"{suffix}.py"), **texts)


def with_ops(results: Results, number: int) -> Results:
    """That many ops, by copying those that there are."""
    suffixes = ["", *(f"_{n}" for n in range(1, -(-number // len(results.ops))))]
    ops = [replace(op, name=op.name + s) for s in suffixes for op in results.ops][:number]
    larger = replace(
        results,
        run=replace(results.run, ops=[op.name for op in ops]),
        ops=ops,
        cells=[replace(cell, op=cell.op + s) for s in suffixes for cell in results.cells],
        checks=[replace(check, op=check.op + s) for s in suffixes for check in results.checks],
        findings=[_copied(finding, s) for s in suffixes for finding in results.findings],
    )
    return _only(larger, set(larger.run.ops))


def _only(results: Results, ops: set[str]) -> Results:
    rows = {
        kind: [row for row in getattr(results, kind) if row.op in ops]
        for kind in ("cells", "checks", "findings", "fixed")
    }
    return replace(results, ops=[op for op in results.ops if op.name in ops], **rows)


def with_targets(results: Results, number: int) -> Results:
    """That many targets, each a copy of one that there is, as another mode of it would be."""
    copies = [
        (old.id, replace(old, id=f"{old.id}+mode{n}", mode=f"mode{n}"))
        for n, old in zip(range(number), itertools.cycle(results.targets), strict=False)
    ]

    def spread(rows: list[Any]) -> list[Any]:
        return [replace(row, target=new.id) for row in rows for old, new in copies if row.target == old]

    findings = [
        replace(
            finding,
            repro=finding.repro.replace(".py", f"-{finding.target}.py"),
            outcomes=sorted(spread(finding.outcomes), key=lambda outcome: outcome.target != finding.target),
        )
        for finding in spread(results.findings)
    ]
    rows = {kind: spread(getattr(results, kind)) for kind in ("cells", "checks", "fixed")}
    return replace(results, targets=[new for _, new in copies], findings=findings, **rows)


def time_page(results: Results, scratch: Path) -> str:
    file, start = scratch / "index.html", time.process_time()
    file.write_text(html.page(results), "utf-8")
    written, loads, waits = time.process_time() - start, [], []
    with chromium() as browser:
        for _ in range(3):
            page = browser.new_page()
            page.goto(file.as_uri())
            loads.append(page.evaluate("document.body.offsetHeight, performance.now()"))
        for view in ("matrix", "findings"):
            page.goto(f"{file.as_uri()}#view={view}")
            page.wait_for_selector("[name=q]")
            waits += [
                page.evaluate(_FILTER, [name, each]) for name, value in _FILTERS for each in (value, "")
            ]
    return (
        f"{file.stat().st_size / 1e6:.1f} MB, written in {written:.2f} CPU-s, "
        f"usable in {statistics.median(loads):.0f} ms; "
        f"filtering takes {statistics.median(waits):.0f} ms (median), {max(waits):.0f} ms at most"
    )


def time_commands(results: Results, scratch: Path) -> str:
    def store(name: str, stored: Results) -> str:
        (scratch / name).mkdir()
        (scratch / name / RESULTS).write_bytes(msgspec.json.encode(stored))
        return name

    shards = [
        store(
            f"shard{i}",
            replace(
                _only(results, set(results.run.ops[i::_SHARDS])),
                run=replace(results.run, shard=(i + 1, _SHARDS)),
            ),
        )
        for i in range(_SHARDS)
    ]
    commands = [
        ["report", store("old", results)],
        ["diff", "old", store("new", replace(results, findings=results.findings[::2])), "--no-replay"],
        ["merge", *shards],
    ]
    times = []
    for command in commands:
        arguments = [sys.executable, "-m", "opconform", *command]
        process = subprocess.Popen(
            arguments, cwd=scratch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) > 1:
            sys.exit(f"opconform {command[0]} failed")
        times.append(f"{command[0]} {usage.ru_utime + usage.ru_stime:.1f} CPU-s")
    return ", ".join(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="the folder of a default run")
    parser.add_argument("--ops", type=int, help="copy ops until there are this many")
    parser.add_argument("--targets", type=int, help="copy targets until there are this many")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="multiples of the ops")
    parser.add_argument("--only", choices=("page", "commands"))
    options = parser.parse_args()
    results = read_results(options.results)
    results = with_targets(results, options.targets) if options.targets else results
    for times in options.times:
        larger = with_ops(results, times * (options.ops or len(results.ops)))
        print(f"{len(larger.ops)} ops, {len(larger.targets)} targets, {len(larger.findings)} findings")
        for name, measure in dict(page=time_page, commands=time_commands).items():
            if options.only in (None, name):
                with tempfile.TemporaryDirectory() as scratch:
                    print(f"  {name}: {measure(larger, Path(scratch))}", flush=True)


if __name__ == "__main__":
    main()
