"""Counts one op's verdicts on one target."""

from array import array
from collections import Counter
from collections.abc import MutableSequence

import numpy as np

from opconform.adapters.execution import unpack
from opconform.cases.kit.dtypes import FORMAT
from opconform.judging.faults import Judgement
from opconform.judging.judge import results_in
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.reports.model import Aspect, Cell, worst
from opconform.targets.process import Reply

_FLOAT32 = FORMAT["float32"]
_LEAST_EXPONENT, _EXPONENTS = -38, 77
_MOST_PENDING = 50_000


class Tally:
    def __init__(self, op: str, target: str, mode: str) -> None:
        self._op, self._target, self._mode = op, target, mode
        self.cells: dict[tuple[str, Aspect], Cell] = {}
        self.kinds: Counter[str] = Counter()
        self.vacuous = 0
        self.judged: dict[Aspect, MutableSequence[int]] = {"value": array("i"), "gradient": array("i")}

    def cell(self, dtype: str, aspect: Aspect) -> Cell:
        if (dtype, aspect) not in self.cells:
            self.cells[dtype, aspect] = Cell(
                self._op, self._target, dtype, self._mode, aspect, "unsupported", 0
            )
        return self.cells[dtype, aspect]

    def add(self, trial: Trial, aspect: Aspect, judgement: Judgement, *, generated: bool) -> None:
        """A replayed case can fail a cell, but is not counted: the seed alone decides the counts."""
        cell = self.cell(trial.case.dtype, aspect)
        if trial.case.number is not None and not (judgement.unsupported or judgement.vacuous):
            self.judged[aspect].append(trial.case.number)
        if judgement.unsupported:
            cell.reason = cell.reason or judgement.unsupported
        elif judgement.vacuous:
            self.vacuous += generated
        elif judgement.faults:
            cell.verdict = worst(cell.verdict, *(fault.verdict for fault in judgement.faults))
            cell.cases += generated
            cell.failed += generated
        elif generated:
            cell.verdict = "pass" if cell.verdict == "unsupported" else cell.verdict
            cell.cases += 1

    def finished(self) -> list[Cell]:
        return [cell for cell in self.cells.values() if cell.verdict != "unsupported" or cell.reason]


class ErrorCurve:
    """The largest float32 error against the size of the first input.

    An elementwise op is measured element by element. Any other is measured case by case: its
    largest error, in ulps of its largest result, against its largest input.
    """

    def __init__(self) -> None:
        self._worst = np.full(_EXPONENTS, -1.0)
        self._pending: list[tuple[Array, Array, Array]] = []
        self._size = 0
        self._elementwise = False

    def add(self, trial: Trial, reply: Reply) -> None:
        if (
            trial.case.dtype != "float32"
            or not trial.op.accuracy.floor
            or trial.case.invalid
            or not trial.arrays
        ):
            return
        results, expected = results_in(reply, "value"), trial.values.results[0]
        first = next(iter(trial.arrays.values()))
        if not (
            results
            and results[0]
            and results[0][:2] == ("float32", expected.shape)
            and expected.size
            and first.size
        ):
            return
        self._elementwise = trial.op.elementwise
        if not self._elementwise or first.shape == expected.shape:
            self._pending.append((first, expected, unpack(*results[0])))
            self._size += first.size + expected.size
        if self._size > _MOST_PENDING:
            self._measure()

    def _measure(self) -> None:
        if not self._pending:
            return
        firsts, expecteds, _ = columns = list(zip(*self._pending, strict=True))
        inputs, expected, actual = (np.concatenate(column, axis=None, dtype=np.float64) for column in columns)
        inputs, errors, sizes = np.abs(inputs), np.abs(actual - expected), np.abs(expected)
        if not self._elementwise:
            inputs = np.maximum.reduceat(inputs, _starts(firsts))
            errors, sizes = (np.maximum.reduceat(each, _starts(expecteds)) for each in (errors, sizes))
        ulps = errors / np.ldexp(_FLOAT32.eps, np.frexp(np.maximum(sizes, _FLOAT32.tiny))[1] - 1)
        usable = np.isfinite(ulps) & np.isfinite(inputs) & (inputs >= 10.0**_LEAST_EXPONENT)
        np.maximum.at(
            self._worst, np.floor(np.log10(inputs[usable])).astype(int) - _LEAST_EXPONENT, ulps[usable]
        )
        self._pending, self._size = [], 0

    def points(self) -> list[tuple[int, float]]:
        self._measure()
        return [
            (i + _LEAST_EXPONENT, float(f"{ulps:.2g}"))
            for i, ulps in enumerate(self._worst.tolist())
            if ulps >= 0
        ]


def _starts(arrays: tuple[Array, ...]) -> Array:
    return np.cumsum([0, *(each.size for each in arrays[:-1])])
