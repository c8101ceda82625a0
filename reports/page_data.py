"""The results as the page holds them: an index that it reads at once, and each op's details, compressed."""

import base64
import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from operator import attrgetter
from typing import Any

import msgspec

from opconform.reports.diff import Diff
from opconform.reports.model import Cell, Results

# For each kind of row: the fields that lists and filters need, and those that only one op's views do.
_INDEXED = dict(
    cells=Cell.__struct_fields__,
    checks=("op", "target", "support", "conventions", "vacuous", "skipped"),
    findings=(
        *("id", "op", "target", "aspect", "verdict", "known", "only_in_mode"),
        *("words", "summary", "note", "dtypes"),
    ),
    sweeps=(
        *("op", "target", "dtype", "reason", "measured"),
        *("ulps", "specials", "unanswered", "failure", "worst"),
    ),
)
_DETAILED = dict(
    checks=("call", "kinds", "ulps"),
    findings=(
        *("mode", "cases", "link", "remarks", "inputs", "options"),
        *("expected", "allowed", "outcomes", "repro", "script"),
    ),
    sweeps=("conventions", "misrounded", "curve", "special", "flushed", "undefined"),
)


def page_data(results: Results, diff: Diff | None, history: Sequence[Results]) -> dict[str, Any]:
    tables = {
        kind: {name: _column(list(map(attrgetter(name), getattr(results, kind)))) for name in names}
        for kind, names in _INDEXED.items()
    }
    marks = _Codes()
    tables["findings"]["marks"] = _column(
        [tuple(marks[each.target, each.verdict] for each in f.outcomes) for f in results.findings]
    )
    return (
        msgspec.structs.asdict(results)
        | tables
        | dict(
            targets=[msgspec.structs.asdict(each) | dict(label=each.label) for each in results.targets],
            marks=list(marks),
            details=_details(results),
            diff=diff,
            history=[_past(each) for each in history],
        )
    )


class _Codes(dict[Hashable, int]):
    def __missing__(self, key: Hashable) -> int:
        self[key] = len(self)
        return self[key]


def _column(values: Sequence[Any]) -> tuple[Iterable[Any], list[int]]:
    """Each distinct value once, and for each row the number of its value."""
    codes = _Codes()
    numbers = [codes[text] for text in map(msgspec.json.encode, values)]
    return [msgspec.Raw(text) for text in codes if isinstance(text, bytes)], numbers


def _details(results: Results) -> list[tuple[str, str]]:
    """An op's rows are in the order of the index."""
    by_op: dict[str, dict[str, list[Any]]] = defaultdict(lambda: {kind: [] for kind in _DETAILED})
    for kind, names in _DETAILED.items():
        for row in getattr(results, kind):
            by_op[row.op][kind].append({name: getattr(row, name) for name in names})
    return [
        (op, base64.b64encode(zlib.compress(msgspec.json.encode(rows))).decode())
        for op, rows in by_op.items()
    ]


def _past(results: Results) -> dict[str, Any]:
    framework = {target.id: target.framework for target in results.targets}
    return dict(
        started=results.run.started,
        seed=results.seed,
        complete=results.complete,
        targets=[target.label for target in results.targets],
        checked=sorted({f"{framework[cell.target]} {cell.op}" for cell in results.cells if cell.cases}),
        findings=[(f.id, f.op, framework[f.target], f.aspect, f.verdict, f.words) for f in results.findings],
    )
