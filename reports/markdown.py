"""summary.md: short enough for a CI job summary or a pull-request comment."""

import re
from collections.abc import Iterable, Sequence

from opconform.reports import sweep_text
from opconform.reports.model import SWEEP, Results
from opconform.reports.overview import COLUMNS, conclusion, overview, pinned_settings
from opconform.reports.text import plural, printable

SIGNATURE = "<!-- written by opconform -->"
_MOST_ROWS = 20
_LONGEST_CELL = 200


def escaped(text: str, longest: int = _LONGEST_CELL) -> str:
    """Character references stay text in every Markdown dialect, inside tables too."""
    line = " ".join(printable(text).split())
    line = line if len(line) <= longest else f"{line[:longest]}..."
    markup = r"[\\`*\[\]<>|&~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\."
    return re.sub(markup, lambda match: f"&#{ord(match[0])};", line)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    rows = list(rows)
    lines = [
        f"| {' | '.join(map(escaped, row))} |" for row in (header, ["---"] * len(header), *rows[:_MOST_ROWS])
    ]
    more = ["", f"The report has {plural(len(rows) - _MOST_ROWS, 'more row')}."] * (len(rows) > _MOST_ROWS)
    return [*lines, *more, ""]


def _opening(results: Results, headline: str) -> list[str]:
    notes = [f"- {escaped(problem)}" for problem in results.problems[:_MOST_ROWS]]
    notes += [f"- {escaped(line, len(line))}" for line in pinned_settings(results)]
    return [SIGNATURE, f"## opconform: {headline.lower()}", "", *notes, *[""] * bool(notes)]


def _sweep_summary(results: Results) -> str:
    labels, sweeps = results.labels, sweep_text.worst_first(results)
    lines = _opening(results, sweep_text.conclusion(results))
    lines += table(("target", *sweep_text.COLUMNS), ((labels[s.target], *sweep_text.row(s)) for s in sweeps))
    if rows := [(labels[s.target], s.op, s.dtype, text) for s in sweeps for text in sweep_text.remarks(s)]:
        lines += [
            "### Wrong special values and failures",
            "",
            *table(("target", "op", "dtype", "example"), rows),
        ]
    return "\n".join(lines)


def summary(results: Results) -> str:
    labels, run = results.labels, results.run
    if run.profile == SWEEP:
        return _sweep_summary(results)
    lines = _opening(results, conclusion(results))
    lines += table(COLUMNS, overview(results))
    if results.failures:
        rows = (
            (
                f.verdict,
                f.op,
                labels[f.target] + " (not in eager)" * f.only_in_mode,
                f.aspect,
                f.words,
                f.summary,
            )
            for f in results.failures
        )
        lines += [
            "### New failures",
            "",
            *table(("verdict", "op", "target", "aspect", "trigger", "example"), rows),
        ]
    if fixed := [(each.op, labels[each.target], each.words) for each in results.fixed if each.in_baseline]:
        lines += ["### Fixed since the baseline", "", *table(("op", "target", "trigger"), fixed)]
    return "\n".join([*lines, escaped(f"Seed {results.seed}, profile {run.profile}, {run.seconds:g} s."), ""])
