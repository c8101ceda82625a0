"""Findings as plain text."""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from opconform.reports.model import Finding, Tensor

_MOST_SHOWN = 24
# Control characters could drive a terminal, and XML has no way to hold most of them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table whose first column is aligned left, and the others right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return [printable("  ".join(row)) for row in cells]


def tensor_text(tensor: Tensor) -> str:
    texts = tensor.values
    if not texts or len(texts) > _MOST_SHOWN or tensor.start:
        shown = ", ".join([*texts[:4], "..."]) if texts else ""
        return f"[{shown}] of shape {tuple(tensor.shape)}"
    for length in reversed(tensor.shape):
        texts = [f"[{', '.join(texts[i : i + length])}]" for i in range(0, len(texts), max(length, 1))]
    return texts[0]


def case_line(finding: Finding) -> str:
    inputs = [f"{t.label}={tensor_text(t)}{f' ({t.layout})' * bool(t.layout)}" for t in finding.inputs]
    return "  ".join([*inputs, *(f"{name}={text}" for name, text in finding.options.items())])


def others_clause(finding: Finding, labels: Mapping[str, str]) -> str:
    clauses = []
    for verdicts, one, several in (
        (("pass",), "agrees with the reference", "agree with the reference"),
        (("imprecise",), "is imprecise on it", "are imprecise on it"),
        (("wrong", "error", "crash", "timeout"), "fails it too", "fail it too"),
    ):
        if names := [labels.get(o.target, o.target) for o in finding.outcomes[1:] if o.verdict in verdicts]:
            clauses.append(f"; {' and '.join(names)} {one if len(names) == 1 else several}")
    return "".join(clauses)


def headline(finding: Finding, labels: Mapping[str, str]) -> str:
    op = finding.op + " gradient" * (finding.aspect == "gradient")
    # Any other mode is part of the label.
    mode = "eager" if finding.mode == "eager" else "not in eager" * finding.only_in_mode
    parts = finding.verdict, op, labels.get(finding.target, finding.target), " ".join(finding.dtypes), mode
    return f"{'  '.join(filter(None, parts))}  ({'known' if finding.known else 'new'})"


def finding_lines(
    finding: Finding, labels: Mapping[str, str], folder: str = "", python: str = "python"
) -> list[str]:
    details = [
        finding.words,
        case_line(finding),
        finding.summary + others_clause(finding, labels),
        *finding.remarks,
        finding.note,
        shlex.join([python, str(Path(folder, finding.repro))]),
    ]
    indented = ("  " + detail.replace("\n", "\n  ") for detail in details if detail)
    return [printable(line) for line in (headline(finding, labels), *indented)]
