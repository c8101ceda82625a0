"""A diff for the terminal, and as Markdown."""

import shlex
from collections.abc import Mapping

from rich.console import Console

from opconform.reports import markdown
from opconform.reports.diff import SECTIONS, Change, Diff
from opconform.reports.text import plural, printable

_MOST_SHOWN = 25
_STYLES = {"regressions": "bold red", "fixes": "bold green"}


def conclusion(diff: Diff) -> str:
    fixes = f"{len(diff.fixes)} fix{'es' * (len(diff.fixes) != 1)}"
    sides = f"{', '.join(diff.old)} to {', '.join(diff.new)}"
    state = "" if diff.complete else ", incomplete"
    return f"{sides}: {plural(len(diff.regressions), 'regression')}, {fixes}{state}"


def _subject(change: Change, diff: Diff) -> str:
    where = f" on {change.target}" if change.target and len(diff.new) > 1 else ""
    return change.op + " gradient" * (change.aspect == "gradient") + where


def print_diff(console: Console, diff: Diff, pythons: Mapping[str, str]) -> None:
    for name, title in SECTIONS.items():
        changes: list[Change] = getattr(diff, name)
        if not changes:
            continue
        console.print(f"{title} ({len(changes)})", style=_STYLES.get(name, "bold"))
        shown = changes if name == "regressions" else changes[:_MOST_SHOWN]
        for change in shown:
            lines = [f"  {_subject(change, diff)}  {change.old} -> {change.new}  {change.detail}"]
            if name == "regressions":
                lines += [f"    {change.summary}"]
                command = shlex.join([pythons.get(change.finding_target, "python"), change.repro])
                lines += [f"    {change.id}  {command}"] * bool(change.repro)
            console.print(printable("\n".join(lines)))
        if rest := changes[len(shown) :]:
            console.print(
                printable(f"  and {len(rest)} more, in {', '.join(sorted({change.op for change in rest}))}")
            )
        console.print()
    console.print(printable(conclusion(diff)), style="bold red" if diff.regressions else "bold green")


def summary(diff: Diff) -> str:
    lines = [markdown.SIGNATURE, f"## opconform: {markdown.escaped(conclusion(diff))}", ""]
    lines += [f"- {markdown.escaped(problem)}" for problem in diff.problems] + [""] * bool(diff.problems)
    for name, title in SECTIONS.items():
        if changes := getattr(diff, name):
            rows = ((_subject(change, diff), change.old, change.new, change.detail) for change in changes)
            lines += [f"### {title}", "", *markdown.table(("op", "old", "new", "detail"), rows)]
    return "\n".join(lines)
