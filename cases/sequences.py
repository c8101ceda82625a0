"""Differences and integrals of sampled values, and geometric progressions."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._reductions_axes import ONE_AXIS, shape_and_axis
from opconform.cases._stepwise_accuracy import Stepwise
from opconform.cases.creation import _NO_OPERANDS
from opconform.cases.indexing import _along
from opconform.cases.kit import ALL, FLOATS, NUMBERS, Args, Draw, Op, bad_axis, op
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference import sequences as reference
from opconform.reference._rows import as_rows
from opconform.reference.base import Array

_LONGEST = 100_000


def _rounded_differences(axis: int, n: int, **parts: Any) -> Array:
    """The sizes of all the differences that go into each result. The inputs themselves are exact."""
    values = as_rows(reference.diff(**parts, axis=axis, n=0), axis)
    sizes = np.zeros_like(values)
    for _ in range(n):
        values = np.diff(values)
        sizes = sizes[..., 1:] + sizes[..., :-1] + np.abs(values)
    return np.moveaxis(sizes, -1, axis)


@op(
    reference.diff,
    Stepwise(_rounded_differences, lambda **_: 1, stored=0.5),
    dtypes=ALL,
    options=dict(along=ONE_AXIS, n=[1, 2, 3], ends=["none", "prepend", "append", "both"]),
    rejects=bad_axis() | {"n is negative": lambda **_: dict(n=-1)},
    triggers={
        "no difference is left": lambda n, **args: reference.diff(**args, n=n).shape[args["axis"]] == 0
    },
)
def diff(d: Draw, along: str, n: int, ends: str) -> Args:
    shape, axis = shape_and_axis(d, along, most=_LONGEST)
    if 1 < shape[axis] <= n:
        shape = _along(shape, axis, shape[axis] + n)
    x, names = d.array(shape), {"none": [], "both": ["prepend", "append"]}.get(ends, [ends])
    return dict(x=x, axis=axis, n=n) | {name: d.array(_along(shape, axis, d.integer(1, 3))) for name in names}


def _samples(d: Draw, along: str, spacing: str) -> Args:
    shape, axis = shape_and_axis(d, along, most=_LONGEST)
    args = dict(y=d.array(shape), axis=axis)
    if spacing in ("one", "dx"):
        return args | dict(dx=1.0 if spacing == "one" else d.choice((0.1, 2.0, -0.75, 1 / 3)))
    x = d.array(shape if spacing == "array" else (shape[axis],))
    ascending = np.argsort(x.astype(np.float64), axis if spacing == "array" else 0)
    return args | dict(
        x=np.take_along_axis(x, ascending, axis if spacing == "array" else 0) if d.boolean() else x
    )


def _extra_point(y: Array, x: Array | None, axis: int, **_: Any) -> Args | None:
    """One interval would broadcast against two."""
    if x is None or y.shape[axis] < 3:
        return None
    along = axis if x.ndim > 1 else 0
    return dict(x=np.concatenate([x, x.take([0], along)], along))


def _integral(function: Callable[..., Array], running: bool) -> Op:
    def magnitude(y: Array, x: Array | None, dx: float, axis: int) -> Array:
        heights = np.abs(as_rows(y, axis) * 1.0)
        areas = (heights[..., 1:] + heights[..., :-1]) / 2 * np.abs(reference._widths(y, x, dx, axis))
        return np.moveaxis(areas.cumsum(-1), -1, axis) if running else areas.sum(-1)

    def wraps(y: Array, x: Array | None, axis: int, **_: Any) -> bool:
        """Frameworks add the heights, and multiply by the widths, before they turn to floating point."""
        if y.dtype.kind == "f" or not y.size:
            return False
        limits, widths = np.iinfo(y.dtype), np.asarray(reference._widths(y, x, 1, axis))
        reach = (
            max(np.abs(y * 2.0).max(), 1) * np.abs(widths).max(initial=1) * y.shape[axis] ** (y.itemsize > 4)
        )
        return bool(reach > min(limits.max, 2**24) or widths.min(initial=0) < limits.min)

    return op(
        function,
        Stepwise(magnitude, lambda y, axis, **_: y.shape[axis], stored=2),
        dtypes=(*FLOATS, "int32", "int64"),
        options=dict(along=ONE_AXIS, spacing=["one", "dx", "vector", "array"]),
        without=("limits", "big"),
        undefined=wraps,
        rejects=bad_axis() | {"x has a point too many": _extra_point},
        triggers={"there are fewer than two points": lambda y, axis, **_: y.shape[axis] < 2},
    )(_samples)


trapezoid = _integral(reference.trapezoid, running=False)
cumulative_trapezoid = _integral(reference.cumulative_trapezoid, running=True)


def _ulps_of_power(start: float, stop: float, base: float, **_: Any) -> Any:
    """The power magnifies the rounding errors of its base and of its exponent, a `linspace`."""
    return 4 + (4 * abs(np.log(base)) + 1) * max(abs(start), abs(stop))


class _Geometric(Accuracy):
    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        return [Bound(_ulps_of_power(**evaluation.args) * evaluation.eps * evaluation.results[0])]


def _truncated_nearby(
    actual: Any, eps: float, start: float, stop: float, num: int, base: float, **_: Any
) -> Any:
    """An integer point may come from either side of a rounding error."""
    if actual[0].dtype.kind == "f":
        return False
    points = base ** np.linspace(start, stop, num)
    error = 2.0**-23 * _ulps_of_power(start, stop, base) * points
    return (np.trunc(points - error) <= actual[0]) & (actual[0] <= np.trunc(points + error))


def _fits(start: float, stop: float, base: float, dtype: str, **_: Any) -> bool:
    return dtype in FLOATS or max(np.log(base) * start, np.log(base) * stop) < np.log(np.iinfo(dtype).max)


@op(
    reference.logspace,
    _Geometric(),
    dtypes=NUMBERS,
    options=dict(base=[10.0, 2.0, np.e, 0.5], ends=["whole", "fractional", "wide"]),
    without=_NO_OPERANDS,
    accepts=_truncated_nearby,
    valid=_fits,
    domain="results that fit the dtype",
    rejects={"num is negative": lambda **_: dict(num=-2)},
    triggers={
        "an argument is not whole": lambda start, stop, base, **_: any(n % 1 for n in (start, stop, base))
    },
)
def logspace(d: Draw, base: float, ends: str) -> Args:
    """Wide ends span the dtype's range, and for floating point pass it."""
    largest = 1.1 * np.log(FORMAT[d.dtype].max) if d.floating else 0.99 * np.log(np.iinfo(d.dtype).max)
    reach = min(largest / abs(np.log(base)), np.inf if ends == "wide" else 4)
    start, stop = (int(end) if ends == "whole" else float(end) for end in d.rng.uniform(-reach, reach, 2))
    return dict(start=start, stop=stop, num=d.dims(1, most=_LONGEST)[0], base=base, dtype=d.dtype)
