"""Running error analysis: the reference is run on numbers that carry a bound on their own error."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT, Format
from opconform.reference.base import Array

_BY_EPS = {format.eps: format for format in FORMAT.values()}
_OTHER_FORMS = 2.0
"""A framework may arrange the same formula with other roundings, as lerp does a moving average."""
_CARRIED = {
    np.add: lambda a, da, b, db, y: da + db,
    np.subtract: lambda a, da, b, db, y: da + db,
    np.multiply: lambda a, da, b, db, y: da * (abs(b) + db) + abs(a) * db,
    np.divide: lambda a, da, b, db, y: (da + abs(y) * db) / np.maximum(abs(b) - db, 0),
    np.power: lambda a, da, b, db, y: abs(y) * (abs(b) * da / abs(a) + abs(np.log(a)) * db) if a else 0.0,
    np.maximum: lambda a, da, b, db, y: np.maximum(a + da - y, b + db - y),
    np.absolute: lambda a, da, y: da,
    np.sqrt: lambda a, da, y: np.where(da > a, np.inf, np.where(da > 0, da / (y + np.sqrt(a - da)), da)),
}


class _Rounded(NDArrayOperatorsMixin):
    """An exact value, and how far from it a computation that rounds every step to `format` can be."""

    growth = 0.5
    """A sum of n terms loses n to this power in ulps."""

    def __init__(self, value: Any, error: Any, format: Format) -> None:
        self.value, self.error, self.format = value, error, format
        self.shape = np.shape(value)

    def rounded(self) -> "_Rounded":
        size, format = abs(self.value), self.format
        underflow = max(format.subnormal, min(format.tiny, FORMAT["float32"].tiny))
        self.error = self.error + size * (format.eps / 2) + underflow * (size > 0)
        if self.shape or size >= format.max:
            self.error = np.where(size + self.error < format.max, self.error, np.inf)
        return self

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **_: Any) -> Any:
        pairs = [(x.value, x.error) if isinstance(x, _Rounded) else (x, 0.0) for x in operands]
        value = ufunc(*(value for value, _ in pairs))
        if value.dtype.kind == "b":
            return value
        error = _CARRIED[ufunc](*(item for pair in pairs for item in pair), value)  # type: ignore[operator]
        formats = (x.format for x in operands if isinstance(x, _Rounded))
        return type(self)(value, error, max(formats, key=lambda format: format.eps)).rounded()

    def __bool__(self) -> bool:
        return bool(self.value)

    def __float__(self) -> float:
        return float(self.value)

    def __getitem__(self, key: Any) -> "_Rounded":
        return type(self)(self.value[key], np.broadcast_to(self.error, self.shape)[key], self.format)

    def sum(self, axes: tuple[int, ...]) -> "_Rounded":
        total = self.value.sum(axes)
        adding = (self.value.size / total.size) ** self.growth * self.format.eps
        errors = self.error + adding * abs(self.value)
        in_range = abs(self.value).sum(axes) < self.format.max
        return type(self)(total, np.where(in_range, errors.sum(axes), np.inf), self.format).rounded()


class _AtWorst(_Rounded):
    """Nearly equal terms round the same way again and again."""

    growth = 1.0


def in_float32(coefficient: Any) -> Any:
    """A coefficient of which a framework keeps only float32's digits, wherever it chooses to round it."""
    if type(coefficient) is tuple:
        return tuple(map(in_float32, coefficient))
    if not isinstance(coefficient, _Rounded) or type(coefficient.value) is not np.float64:
        return coefficient
    return type(coefficient)(
        coefficient.value, abs(coefficient.value) * FORMAT["float32"].eps, coefficient.format
    )


def _errors(evaluation: Evaluation, kind: type[_Rounded]) -> list[Array]:
    def tracked(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(tracked, value))
        if type(value) is float:
            return kind(np.float64(value), 0.0, _BY_EPS[evaluation.eps]).rounded()
        return kind(value, 0.0, _BY_EPS[evaluation.storage_eps]) if type(value) is np.ndarray else value

    returned = evaluation.returned({name: tracked(value) for name, value in evaluation.args.items()})
    outputs = returned if isinstance(returned, tuple) else [returned]
    return [np.broadcast_to(_OTHER_FORMS * output.error, output.shape) for output in outputs]


@dataclass(frozen=True)
class RunningError(Accuracy):
    """For recurrences whose state is kept in the result's dtype, with coefficients in the arithmetic's.

    Once the state overflows, or a divisor is no larger than its own error, an element may be anything.
    """

    sums: bool = False
    """The recurrence has sums, whose worst case is the limit of `imprecise`."""

    def rough(self) -> Accuracy:
        return RunningError()

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        errors = _errors(evaluation, _Rounded)
        # In half precision, n ulps would excuse anything, and the sums are kept in float32.
        at_worst = self.sums and evaluation.eps == evaluation.storage_eps
        limits: list[Any] = _errors(evaluation, _AtWorst) if at_worst else [0.0] * len(errors)
        return [
            Bound(
                error + self.floor * evaluation.eps * np.abs(result),
                scale=start,
                loose=np.nan_to_num(limit, posinf=0),
                free=~np.isfinite(error) & ~due_nan,
            )
            for result, error, limit, start, due_nan in zip(
                evaluation.results, errors, limits, _starts(evaluation), _nans(evaluation), strict=True
            )
        ]


def _starts(evaluation: Evaluation) -> list[Array]:
    """The size of the state before the first step, against which a loss of accuracy is graded."""
    arrays = [value for value in evaluation.args.values() if type(value) is np.ndarray]
    return [np.abs(array) for array in arrays if array.shape == evaluation.results[0].shape]


def _nans(evaluation: Evaluation) -> list[Any]:
    """The results that a NaN in the input reaches."""
    if not any(np.isnan(result).any() for result in evaluation.results):
        return [np.False_] * len(evaluation.results)
    return [np.isnan(result) for result in evaluation.again(lambda x: np.where(np.isnan(x), x, 1.0))]
