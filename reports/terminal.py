"""The summary at the end of a run."""

from collections.abc import Mapping
from pathlib import Path

from rich.console import Console

from opconform.reports import sweep_text
from opconform.reports.model import SWEEP, Finding, Results, fails
from opconform.reports.overview import COLUMNS, conclusion, overview, pinned_settings
from opconform.reports.text import aligned, finding_lines, plural, printable

_MOST_IN_FULL = 20
_MOST_KNOWN = 12


def print_finding(
    console: Console, finding: Finding, labels: dict[str, str], folder: str, python: str
) -> None:
    first, *rest = finding_lines(finding, labels, folder, python)
    console.print(first, style="bold red" if fails(finding.verdict) else "bold yellow")
    console.print("\n".join(rest) + "\n")


def _a_spread_of(findings: list[Finding]) -> list[Finding]:
    """The worst, with one for each op and target."""
    first = {(finding.op, finding.target): finding for finding in reversed(findings)}
    return [finding for finding in findings if first[finding.op, finding.target] is finding][:_MOST_KNOWN]


def print_summary(console: Console, results: Results, folder: str, pythons: Mapping[str, str]) -> None:
    """`pythons` has the interpreter that runs each target's scripts."""
    if results.run.profile == SWEEP:
        _print_sweeps(console, results)
    else:
        _print_run(console, results, folder, pythons)
    for line in pinned_settings(results):
        console.print(printable(line))
    console.print(printable(f"Report: {Path(folder, 'index.html')}"))


def _print_sweeps(console: Console, results: Results) -> None:
    for target in results.targets:
        console.print(printable(target.label), style="bold")
        sweeps = sweep_text.worst_first(results, target.id)
        inexact = [sweep for sweep in sweeps if sweep.ulps or sweep_text.remarks(sweep)]
        if inexact:
            console.print("\n".join(aligned([sweep_text.COLUMNS, *map(sweep_text.row, inexact)])))
        for dtype in dict.fromkeys(sweep.dtype for sweep in sweeps):
            if exact := [sweep.op for sweep in sweeps if sweep.dtype == dtype and sweep not in inexact]:
                console.print(printable(f"Exact in {dtype} (0 ulps): {', '.join(exact)}"))
        for sweep in sweeps:
            for remark in sweep_text.remarks(sweep):
                console.print(printable(f"{sweep.op} in {sweep.dtype}: {remark}"), style="red")
        if unsupported := sum(bool(each.reason) for each in results.sweeps if each.target == target.id):
            console.print(f"Unsupported: {plural(unsupported, 'pair')} of op and dtype")
        console.print()
    console.print(f"{sweep_text.conclusion(results)} ({results.run.seconds:g} s)", style="bold")


def _print_run(console: Console, results: Results, folder: str, pythons: Mapping[str, str]) -> None:
    labels = results.labels
    new = [finding for finding in results.findings if not finding.known]
    known = [finding for finding in results.findings if finding.known and fails(finding.verdict)]
    for finding in new[:_MOST_IN_FULL]:
        print_finding(console, finding, labels, folder, pythons.get(finding.target, "python"))
    if len(new) > _MOST_IN_FULL:
        console.print(f"The report has {plural(len(new) - _MOST_IN_FULL, 'more new finding')}.\n")
    if known:
        clause = "does not fail the run" if len(known) == 1 else "do not fail the run. Among them"
        console.print(f"{plural(len(known), 'known divergence')}, which {clause}:", style="bold")
        for finding in _a_spread_of(known):
            head = f"{finding.verdict}  {finding.op}  {labels[finding.target]}"
            console.print(printable(f"  {head}: {finding.note or finding.words}"))
        console.print()
    for fixed in [fixed for fixed in results.fixed if fixed.in_baseline]:
        console.print(
            printable(f"fixed  {fixed.op}  {labels[fixed.target]}  {fixed.words}  ({fixed.id})"),
            style="green",
        )
    if absent := [
        f"{fixed.op} on {labels[fixed.target]}" for fixed in results.fixed if not fixed.in_baseline
    ]:
        names = ", ".join(list(dict.fromkeys(absent))[:8]) + ", ..." * (len(set(absent)) > 8)
        console.print(
            printable(f"Fixed or absent here: {plural(len(absent), 'known divergence')} ({names})\n")
        )
    console.print("\n".join(aligned([COLUMNS, *overview(results)])))
    style = "bold green" if results.complete and not results.failures else "bold red"
    console.print(f"\n{conclusion(results)} ({results.run.seconds:g} s, seed {results.seed})", style=style)
