"""Elements of a given rank, and the most frequent one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases import _order_answers as answers
from opconform.cases._missing_values import with_holes
from opconform.cases._reductions_axes import ANY_AXES, ONE_AXIS, shape_and_axis
from opconform.cases.kit import ALL, FLOATS, HALVES, NUMBERS, Args, Draw, Exact, Op, Ulps, bad_axis, op
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.reductions import _NO_ELEMENTS
from opconform.reference import order_statistics as reference
from opconform.reference._reductions_axes import Axes, reduced_count
from opconform.reference._rows import as_rows, from_rows
from opconform.reference.base import Array

_LONGEST = 100_000
_KEEPDIMS = dict(keepdims=[False, True])
_INTERPOLATIONS = ["linear", "midpoint", "lower", "higher", "nearest"]


def _rows(d: Draw, along: str, keepdims: bool, *, holes: bool = False, max_rank: int = 6) -> Args:
    shape, axis = shape_and_axis(d, along, filled=True, most=_LONGEST, max_rank=max_rank)
    x = d.array(shape)
    return dict(x=with_holes(d, x) if holes else x, axis=axis, keepdims=keepdims)


def _row_holds_nan(x: Array, axis: Axes, keepdims: bool, **_: Any) -> Array:
    return np.any(x != x, axis, keepdims=keepdims)


def _in_row_with_nan(x: Array, axis: Axes, **_: Any) -> Array:
    return _row_holds_nan(x, axis, keepdims=True)


def _middle_two_touch(x: Array, axis: Axes, **_: Any) -> dict[str, Array]:
    low, high = reference._neighbours(x * 1.0, 0.5, axis, "midpoint", skip_nan=True).values()
    touching = (low < high) & (high - low <= 2**-22 * np.abs(high) + 2**-148)
    return dict(x=from_rows(touching & np.ones_like(as_rows(x, axis), bool), x, axis))


def _median_dtype(dtype: str, lower: bool, even: str = "mean", **_: Any) -> str | None:
    return "float32" if even == "mean_in_float32" and not lower and dtype in HALVES else None


def _median(function: Callable[..., Array], skip_nan: bool) -> Op:
    def generate(d: Draw, along: str, keepdims: bool, lower: bool) -> Args:
        return _rows(d, along, keepdims, holes=skip_nan) | dict(lower=lower)

    return op(
        function,
        Ulps(1),
        dtypes=NUMBERS,
        options=dict(along=ANY_AXES if skip_nan else ("all", *ONE_AXIS), lower=[False, True]) | _KEEPDIMS,
        accepts_gradient=answers.subgradient_of_median,
        result_dtype=_median_dtype,
        undefined_gradient=None if skip_nan else _in_row_with_nan,
        rejects=bad_axis(),
        triggers={"the middle two are within a rounding error": _middle_two_touch},
    )(generate)


median = _median(reference.median, skip_nan=False)
nanmedian = _median(reference.nanmedian, skip_nan=True)


@dataclass(frozen=True)
class _Interpolated(Accuracy):
    """Roundings of the two neighbours, and for "linear" of the rank, which shift their weights."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        x, q, axis, keepdims, method = evaluation.args.values()
        near = reference._neighbours(reference._floating(x), q, axis, method, skip_nan=True)
        shift = 2 * evaluation.eps * (method == "linear")
        if evaluation.is_gradient:
            by_row = np.abs(evaluation.grad()).reshape(np.size(q), *near.rows.shape[:-1]).sum(0)
            size = from_rows(by_row[..., None] * (as_rows(evaluation.results[0], axis) != 0), x, axis)
            return [Bound((4 * evaluation.eps + shift * reduced_count(x, axis)) * size, size, terms=size)]
        low, high = (np.where(np.isfinite(each), each, 0) for each in near.values())
        size = np.maximum(np.abs(low), np.abs(high)) * (method in ("linear", "midpoint"))
        gap = np.abs(high - low)
        if method == "linear" and (doubtful := answers.doubtful_ranks(x, q, axis, method)).any():
            gap = np.where(doubtful.reshape(gap.shape), np.fmax(_finite_range(near.rows), gap), gap)
        error = 4 * evaluation.eps * size + shift * near.rank * gap
        return [Bound(*(reference._as_result(each, x, q, axis, keepdims) for each in (error, size)))]


def _finite_range(rows: Array) -> Array:
    return np.ptp(np.where(np.isfinite(rows), rows, 0), -1, keepdims=True)


def _in_doubtful_row(x: Array, q: Any, axis: Axes, interpolation: str, **_: Any) -> Array:
    doubtful = answers.doubtful_ranks(x, q, axis, interpolation)
    return answers._by_element(doubtful.sum(1) > 0, x, axis)


def _neighbour_is(test: Callable[[Array], Array]) -> Callable[..., Array]:
    def trigger(x: Array, q: Any, axis: Axes, keepdims: bool, **_: Any) -> Array:
        rows = answers._rows(x * 1.0, axis)
        rank = answers._ranks(rows, q)
        places = np.floor(rank * (1 - 2**-21)), np.rint(rank), np.ceil(rank * (1 + 2**-21))
        low, middle, high = (test(answers._at(rows, place)) for place in places)
        return reference._as_result(low | middle | high, x, q, axis, keepdims)

    return trigger


def _share(d: Draw) -> float:
    """Sixteenths give exact ranks, which often fall on an element or halfway between two."""
    return float(
        (d.rng.choice((0, 1, 0.5)), d.rng.integers(17) / 16, d.rng.integers(1, 100) / 100)[d.rng.integers(3)]
    )


def _quantile(function: Callable[..., Array], skip_nan: bool) -> Op:
    def generate(d: Draw, along: str, interpolation: str, keepdims: bool, several: bool) -> Args:
        q = tuple(_share(d) for _ in range(d.choice((2, 3, 4, 1)))) if several else _share(d)
        args = _rows(d, along, keepdims, holes=skip_nan, max_rank=6 - several)  # several q add an axis
        return args | dict(q=q, interpolation=interpolation)

    return op(
        function,
        _Interpolated(),
        dtypes=(*FLOATS, "int32", "int64"),
        options=dict(
            along=("all", "last", "leading", "several"), interpolation=_INTERPOLATIONS, several=[False, True]
        )
        | _KEEPDIMS,
        accepts=answers.either_neighbour,
        accepts_gradient=answers.subgradient_of_quantile,
        undefined_gradient=lambda **args: (
            _in_doubtful_row(**args) | (_in_row_with_nan(**args) & (not skip_nan))
        ),
        rejects=bad_axis()
        | {"q is above 1": lambda **_: dict(q=1.25), "q is negative": lambda **_: dict(q=-0.25)},
        triggers={
            "q is a sequence of one": lambda q, **_: np.shape(q) == (1,),
            "a neighbour is infinite": _neighbour_is(np.isinf),
        },
    )(generate)


quantile = _quantile(reference.quantile, skip_nan=False)
nanquantile = _quantile(reference.nanquantile, skip_nan=True)


@op(
    reference.kthvalue,
    Exact(signed_zero=False),
    dtypes=NUMBERS,
    options=dict(along=ONE_AXIS, rank=["first", "any", "last"]) | _KEEPDIMS,
    accepts=answers.points_at_value,
    accepts_gradient=answers.subgradient_of_kthvalue,
    rejects=bad_axis()
    | {
        "k exceeds the length": lambda x, axis, **_: dict(k=x.shape[axis] + 1),
        "k is zero": lambda **_: dict(k=0),
    },
)
def kthvalue(d: Draw, along: str, rank: str, keepdims: bool) -> Args:
    args = _rows(d, along, keepdims)
    length = args["x"].shape[args["axis"]]
    return args | dict(k={"first": 1, "last": length}.get(rank) or int(d.rng.integers(length)) + 1)


@op(
    reference.mode,
    Exact(signed_zero=False),
    dtypes=ALL,
    options=dict(along=ONE_AXIS) | _KEEPDIMS,
    # Whether NaNs count as one value is not agreed on.
    undefined=_row_holds_nan,
    undefined_gradient=_in_row_with_nan,
    accepts=answers.any_mode,
    accepts_gradient=answers.gradient_of_any_mode,
    rejects=bad_axis() | _NO_ELEMENTS,
)
def mode(d: Draw, along: str, keepdims: bool) -> Args:
    args = _rows(d, along, keepdims)
    x, axis = args["x"], args["axis"]
    if d.rng.random() < 0.8:
        x = np.take_along_axis(x, d.indices(x.shape, x.shape[axis]), axis)
    return args | dict(x=x)
