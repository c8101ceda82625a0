"""Grows the results of a real run to any size, by copying its ops and targets."""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from opconform.reports.folder import read_results
from opconform.reports.model import Finding, Results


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
    return only(larger, set(larger.run.ops))


def only(results: Results, ops: set[str]) -> Results:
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


def grown(description: str | None) -> Iterator[Results]:
    """The results in each size that the command line asks for. Each size is printed as a heading."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("results", type=Path, help="the folder of a default run")
    parser.add_argument("--ops", type=int, help="copy ops until there are this many")
    parser.add_argument("--targets", type=int, help="copy targets until there are this many")
    parser.add_argument("--times", type=int, nargs="+", default=[1, 10], help="multiples of the ops")
    options = parser.parse_args()
    results = read_results(options.results)
    results = with_targets(results, options.targets) if options.targets else results
    for times in options.times:
        larger = with_ops(results, times * (options.ops or len(results.ops)))
        print(f"{len(larger.ops)} ops, {len(larger.targets)} targets, {len(larger.findings)} findings")
        yield larger
