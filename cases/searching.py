"""Ops that look values up."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._reductions_axes import shape_and_axis
from opconform.cases.kit import ALL, NUMBERS, Args, Draw, Exact, Op, bad_axis, op
from opconform.reference import searching as reference
from opconform.reference.base import Array

_LONGEST = 100_000


def _order(x: Array, axis: int | None = -1) -> Array:
    return np.argsort(x.astype(np.float64) if x.dtype.kind == "V" else x, axis, kind="stable")


def _partly_from(d: Draw, x: Array, rows: Array) -> Array:
    """About half of the elements are replaced by ones of the same row of `rows`."""
    if not rows.size:
        return x
    picks = d.indices(x.shape, rows.shape[-1])
    found = rows[picks] if rows.ndim == 1 else np.take_along_axis(rows, picks, -1)
    return np.where(d.rng.random(x.shape) < 0.5, found, x)


@op(
    reference.searchsorted,
    Exact(),
    dtypes=NUMBERS,
    options=dict(
        side=["left", "right"], batched=[False, True], long=["x1", "x2"], sorter=[False, False, True]
    ),
    # A row with NaN is not in ascending order.
    undefined=lambda x1, **_: (x1 != x1).any(-1, keepdims=x1.ndim > 1),
    rejects={
        "the leading axes differ": lambda x1, x2, **_: (
            dict(x2=np.concatenate([x2, x2])) if x1.ndim > 1 else None
        )
    },
)
def searchsorted(d: Draw, side: str, batched: bool, long: str, sorter: bool) -> Args:
    planned, other = d.shape(2 if batched else int(long == "x1"), 5, most=_LONGEST), d.integer(1, 12)
    beside = (*planned[:-1], other) if batched else (other,)
    shapes = (beside, planned) if long == "x2" else (planned if batched else (max(planned),), beside)
    x1, x2 = map(d.array, shapes)
    args, order = dict(x2=_partly_from(d, x2, x1), side=side), _order(x1)
    return args | (dict(x1=x1, sorter=order) if sorter else dict(x1=np.take_along_axis(x1, order, -1)))


def _words(x: Array, axis: int | None) -> Array:
    moved = x.ravel() if axis is None else np.moveaxis(x, axis, 0)
    return moved.reshape(len(moved), -1)


def _nan_in_any_order(
    actual: Any, eps: float, x: Array, axis: int | None, return_inverse: bool, return_counts: bool
) -> bool:
    """Elements or slices with NaN may stand anywhere among the others."""
    if not (x != x).any() or actual[0].ndim != (1 if axis is None else x.ndim) or not actual[0].size:
        return False
    given, got = _words(x.astype(np.float64), axis), _words(actual[0], axis)
    numbers, counts = np.unique(given[(given == given).all(1)] + 0.0, axis=0, return_counts=True)
    plain, others = (got == got).all(1), given[(given != given).any(1)]
    if not np.array_equal(got[plain], numbers):
        return False
    in_order = [rows[np.lexsort(rows.T)] for rows in (got[~plain], others)]
    right = np.array_equal(in_order[0], in_order[1], equal_nan=True)
    if return_inverse:
        inverse = actual[1].ravel()
        right &= np.array_equal(np.unique(inverse), np.arange(len(got))) and np.array_equal(
            got[inverse], given, equal_nan=True
        )
    if return_counts:
        right &= (
            actual[-1].shape == plain.shape
            and np.array_equal(actual[-1][plain], counts)
            and bool((actual[-1][~plain] == 1).all())
        )
    return right


def _with_repeats(in_runs: bool) -> Callable[..., Args]:
    def generate(d: Draw, along: str, return_inverse: bool, return_counts: bool) -> Args:
        shape, axis = shape_and_axis(d, along, most=_LONGEST if along == "all" else 5000)
        x = d.array(shape)
        count = x.size if axis is None else shape[axis]
        picks = d.indices((count,), count)
        if in_runs:
            picks = np.maximum.accumulate(np.arange(count) * (d.rng.random(count) < 0.6))
            picks = picks % 3 if d.rng.random() < 0.3 else picks
        repeated = x.take(picks, axis).reshape(shape)
        # Slices that agree in all but a few elements are the hard ones to order and to tell apart.
        own = d.rng.random(shape) < d.rng.choice((0, 0.3 * count / max(x.size, 1), 1), p=(0.45, 0.45, 0.1))
        return dict(
            x=np.where(own, x, repeated),
            axis=axis,
            return_inverse=return_inverse,
            return_counts=return_counts,
        )

    return generate


def _distinct(function: Callable[..., Any], in_runs: bool, **fields: Any) -> Op:
    return op(
        function,
        Exact(signed_zero=False),
        dtypes=ALL,
        options=dict(
            along=("all", "last", "leading"), return_inverse=[False, True], return_counts=[False, True]
        ),
        rejects=bad_axis(),
        **fields,
    )(_with_repeats(in_runs))


unique = _distinct(reference.unique, in_runs=False, accepts=_nan_in_any_order, shape_varies=True)
unique_consecutive = _distinct(
    reference.unique_consecutive,
    in_runs=True,
    triggers={
        "the first element is NaN": lambda x, **_: np.isnan(x.flat[:1]).any(),
        "only one of the inverse and the counts is asked for": lambda return_inverse, return_counts, **_: (
            return_inverse != return_counts
        ),
    },
)


def _without_repeats(x: Array) -> Array:
    flat = x.ravel()
    first = np.unique(flat.astype(np.float64) if x.dtype.kind == "V" else flat, return_index=True)[1]
    return x if first.size == x.size else flat[np.sort(first)]


def _nearly_equals_another(x1: Array, x2: Array, **_: Any) -> Array:
    distinct, places = np.unique(np.append(x1, x2), return_inverse=True)
    close = np.diff(distinct, prepend=np.nan, append=np.nan) < 1.01e-8
    return (close[:-1] | close[1:])[places[: x1.size]].reshape(x1.shape)


@op(
    reference.isin,
    Exact(),
    dtypes=NUMBERS,
    # Kernels compare with each of a few elements, and sort many.
    options=dict(tested=["few", "many", "planned"], invert=[False, True], assume_unique=[False, True]),
    triggers={"another value is within 1e-8": _nearly_equals_another},
)
def isin(d: Draw, tested: str, invert: bool, assume_unique: bool) -> Args:
    planned = d.shape(max_rank=4, most=_LONGEST)
    other = (d.integer(1, 8),) if tested == "few" else (d.integer(1, 3), d.integer(20, 60))
    x1, x2 = map(d.array, (other, planned) if tested == "planned" else (planned, other))
    x1 = _partly_from(d, x1, x2.ravel())
    if assume_unique:
        x1, x2 = _without_repeats(x1), _without_repeats(x2)
    return dict(x1=x1, x2=x2, invert=invert, assume_unique=assume_unique)
