"""Writes docs/bugs.md from the known divergences."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from opconform.cases.kit.catalog import catalog
from opconform.checking.presentation import is_ordinary
from opconform.findings.cause import Cause
from opconform.findings.entries import SHIPPED, Entry, read_entries
from opconform.findings.trigger import holds
from opconform.judging.trial import Trial
from opconform.reports.markdown import escaped
from opconform.reports.text import plural
from opconform.targets.frameworks import frameworks

PAGE = Path(__file__).parents[1] / "docs" / "bugs.md"
_DESCRIBED = DEATHS, VALUES, GRADIENTS = (
    "Crashes and hangs",
    "Wrong results on ordinary input",
    "Wrong gradients on ordinary input",
)
_NAMED = SPECIAL, FORMS, RAISED, ACCEPTED = (
    "Wrong results and gradients on special values",
    "Wrong shapes and dtypes",
    "Errors on valid input",
    "Invalid input that is accepted",
)
IMPRECISE = "Imprecise results"
_OPENING = """# Framework bugs

These are the [known divergences](findings.md#known-divergences) that opconform ships, worst first.
The triage is model-labelled: a language model checked each against the reference and wrote its note.
The frameworks' maintainers have not confirmed them, except as a linked issue says.
`tools/write_bug_list.py` writes this page.

For a bug's smallest input and a script that needs only its framework, run
`opconform run --op OP --target FRAMEWORK` and open the report. A mode or a device is named where the
eager call on the CPU is free of the bug. Special values are NaN, infinities, -0.0, huge and tiny numbers
and empty arrays, in the input or in the result that is due. The table counts entries, and a fault that
several ops share has an entry in each.
"""


def _on_ordinary_input(entry: Entry) -> bool:
    op = catalog()[entry.op]
    if not (case := Cause(op, entry, known=True).case):
        return False
    trial = Trial(op, case, op.signature.default_conventions)
    return is_ordinary(trial) and not (holds(trial, "nan expected") or holds(trial, "inf expected"))


def severity_of(entry: Entry) -> str:
    match entry.verdict:
        case "crash" | "timeout":
            return DEATHS
        case "imprecise":
            return IMPRECISE
        case "error":
            return RAISED if "raised" in entry.symptoms else ACCEPTED
    if set(entry.symptoms) <= {"shape", "dtype"}:
        return FORMS
    if entry.symptoms == ["zero sign"] or not _on_ordinary_input(entry):
        return SPECIAL
    return VALUES if entry.aspect == "value" else GRADIENTS


def _name(entry: Entry) -> str:
    variant = ", ".join([*[entry.device] * (entry.device != "cpu"), *entry.modes])
    return ("any op" if entry.any_op else f"`{entry.op}`") + f" ({variant})" * bool(variant)


def _ops(entries: Iterable[Entry]) -> str:
    return ", ".join(sorted(set(map(_name, entries))))


def _description(entry: Entry) -> str:
    text = entry.note.replace("`", "") + f" Versions {entry.versions}." * bool(entry.versions)
    return escaped(text, len(text)) + f" [Issue](<{entry.link}>)" * bool(entry.link)


def _described(framework: str, entries: Sequence[Entry]) -> list[str]:
    """Entries with one note share a line."""
    causes: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        causes[_description(entry)].append(entry)
    lines = sorted(f"- {_ops(same)}: {description}" for description, same in causes.items())
    return [
        f"<details><summary>{framework}: {plural(len(lines), 'bug')}</summary>",
        "",
        *lines,
        "",
        "</details>",
    ]


def _counts(listed: dict[str, dict[str, list[Entry]]], names: Sequence[str]) -> list[str]:
    rows = [["", *names], ["---", *["---:"] * len(names)]]
    for title, own in listed.items():
        anchor = title.lower().replace(" ", "-")
        heading = f"[{title}](#{anchor})" if own and title != IMPRECISE else title
        rows.append([heading, *(str(len(own.get(name, ()))) for name in names)])
    return [f"| {' | '.join(row)} |" for row in rows]


@np.errstate(all="ignore")
def bug_list(entries: Sequence[Entry]) -> str:
    names = [name for name in frameworks() if any(entry.framework == name for entry in entries)]
    listed: dict[str, dict[str, list[Entry]]] = {title: {} for title in (*_DESCRIBED, *_NAMED, IMPRECISE)}
    for entry in sorted(entries, key=lambda entry: names.index(entry.framework)):
        listed[severity_of(entry)].setdefault(entry.framework, []).append(entry)
    lines = [_OPENING, *_counts(listed, names)]
    for title in (*_DESCRIBED, *_NAMED):
        lines += ["", f"## {title}", ""] * bool(listed[title])
        for name, own in listed[title].items():
            lines += _described(name, own) if title in _DESCRIBED else [f"- **{name}**: {_ops(own)}"]
    return "\n".join(lines) + "\n"


def shipped_entries() -> list[Entry]:
    return [entry for file in sorted(SHIPPED.glob("*/*.toml")) for entry in read_entries(file)]


if __name__ == "__main__":
    PAGE.write_text(bug_list(shipped_entries()), "utf-8")
