"""Reductions and running sums."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases import _reductions_answers as answers
from opconform.cases._reductions_accuracy import Relative, Spread
from opconform.cases._reductions_axes import ANY_AXES, ONE_AXIS, shape_and_axis
from opconform.cases.kit import ALL, HALVES, NUMBERS, Accumulating, Args, Draw, Exact, Op, bad_axis, op
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference import reductions as reference
from opconform.reference._reductions_axes import Axes, reduced_axes, reduced_count
from opconform.reference.base import Array

_OPTIONS: dict[str, Any] = dict(along=ANY_AXES, keepdims=[False, True])


def _count(x: Array, axis: Axes, **_: Any) -> int:
    return reduced_count(x, axis)


def _repeat_axis(axis: Axes, **_: Any) -> Args | None:
    return dict(axis=(*axis, axis[0])) if isinstance(axis, tuple) else None


def _empty_reduced_axis(x: Array, axis: Axes, **_: Any) -> Args | None:
    return dict(x=x.take([], reduced_axes(x, axis)[0])) if x.ndim else None


_BAD_AXES = bad_axis() | {"an axis is repeated": _repeat_axis}
_NO_ELEMENTS = {"a reduced axis is empty": _empty_reduced_axis}
_TRIGGERS: dict[str, Callable[..., Any]] = {
    "32 or more elements are reduced": lambda **args: _count(**args) >= 32,
    "the size times the reduced length passes 4e7": lambda x, axis, **_: x.size * _count(x, axis) > 4e7,
    "some axis is kept": lambda x, axis, **_: len(reduced_axes(x, axis)) < x.ndim,
    "several axes are listed": lambda axis, **_: isinstance(axis, tuple) and len(axis) > 1,
}


def _reduction(d: Draw, along: str, **keywords: Any) -> Args:
    shape, axis = shape_and_axis(d, along)
    return dict(x=d.array(shape), axis=axis, **keywords)


def _selection(d: Draw, along: str, keepdims: bool) -> Args:
    shape, axis = shape_and_axis(d, along, filled=True)
    x = d.array(shape)
    if x.size > 16 and d.rng.random() < 0.5:
        _move_extremes_to_ends(d, x)
    return dict(x=x, axis=axis, keepdims=keepdims)


def _move_extremes_to_ends(d: Draw, x: Array) -> None:
    """A kernel that skips the start or the tail of a long row is otherwise nearly always right."""
    flat = x.reshape(-1)
    for end, find in zip(d.rng.permutation([0, -1]), (np.argmax, np.argmin), strict=True):
        place = find(flat.astype(np.float64))
        flat[[end, place]] = flat[[place, end]]


def _tied(x: Array, axis: Axes, keepdims: bool, find: Callable[..., Array]) -> Array:
    return (x == find(x, axis, keepdims=True)).sum(axis, keepdims=keepdims) > 1


def _extreme(function: Callable[..., Array], find: Callable[..., Array], subgradient: Any) -> Op:
    return op(
        function,
        Exact(signed_zero=False),
        dtypes=ALL,
        options=_OPTIONS,
        accepts_gradient=subgradient,
        rejects=_BAD_AXES | _NO_ELEMENTS,
        triggers=_TRIGGERS | {"the extreme is tied": lambda **args: _tied(**args, find=find)},
    )(_selection)


max_ = _extreme(reference.max, np.max, answers.subgradient_of_max)
min_ = _extreme(reference.min, np.min, answers.subgradient_of_min)
amax = _extreme(reference.amax, np.max, answers.subgradient_of_max)
amin = _extreme(reference.amin, np.min, answers.subgradient_of_min)

_POSITION: dict[str, Any] = dict(
    dtypes=ALL, options=_OPTIONS | dict(along=("all", *ONE_AXIS)), rejects=bad_axis() | _NO_ELEMENTS
)


def _position(sign: int) -> dict[str, Any]:
    def at_the_far_end(x: Array, axis: int | None, keepdims: bool) -> Any:
        ends = [np.inf, *(limits.max for limits in FORMAT.values())]
        return x.dtype.kind == "f" and (np.isin(-sign * x, ends) | np.isnan(x)).all(axis, keepdims=keepdims)

    words = f"no element is {'above the lowest' if sign > 0 else 'below the largest'} finite number"
    return _POSITION | dict(triggers={words: at_the_far_end})


argmax = op(reference.argmax, Exact(), accepts=answers.points_at_max, **_position(1))(_selection)
argmin = op(reference.argmin, Exact(), accepts=answers.points_at_min, **_position(-1))(_selection)

_REDUCING: dict[str, Any] = dict(dtypes=ALL, options=_OPTIONS, rejects=_BAD_AXES, triggers=_TRIGGERS)
sum_ = op(reference.sum, Accumulating(), **_REDUCING)(_reduction)


@op(
    reference.cumulative_sum,
    Accumulating(),
    dtypes=ALL,
    options=dict(along=ONE_AXIS),
    rejects=bad_axis(),
    triggers={
        words: lambda x, axis, test=test: x.ndim > 0 and test(x=x, axis=axis)
        for words, test in _TRIGGERS.items()
    },
)
def cumulative_sum(d: Draw, along: str) -> Args:
    if not d.shape():
        return dict(x=d.array(()), axis=d.choice((0, -1)))
    return _reduction(d, along)


def _promoted(dtype: str, halves: str = "kept", **_: Any) -> str | None:
    return "float32" if halves == "float32" and dtype in HALVES else None


def _sum_beyond_float32_integers(x: Array, axis: Axes, keepdims: bool) -> Array:
    return np.abs(x * 1.0).sum(axis, keepdims=keepdims) > 2**24


mean = op(
    reference.mean,
    Accumulating(terms=_count),
    result_dtype=_promoted,
    undefined=lambda x, axis, **_: x.dtype.kind != "f" and reduced_count(x, axis) == 0,
    **_REDUCING | dict(triggers=_TRIGGERS | {"the sum can pass 2^24": _sum_beyond_float32_integers}),
)(_reduction)

_SPREAD = _REDUCING | dict(
    dtypes=NUMBERS,
    options=_OPTIONS | dict(correction=[0, 1, 0, 1.5]),
    accepts=answers.not_finite_without_freedom,
    result_dtype=_promoted,
)
var = op(reference.var, Spread(root=False), **_SPREAD)(_reduction)
_NEARLY_CONSTANT = {"the result is below 2^-10": lambda **args: reference.std(**args) < 2**-10}
std = op(reference.std, Spread(root=True), **_SPREAD | dict(triggers=_TRIGGERS | _NEARLY_CONSTANT))(
    _reduction
)


def _product_beyond_float16(x: Array, axis: Axes, keepdims: bool) -> Array:
    return answers.widest_exponent(x, axis).reshape(np.shape(x.sum(axis, keepdims=keepdims))) > 12


@op(
    reference.prod,
    Relative(_count),
    accepts=answers.product_out_of_range,
    accepts_gradient=answers.factors_out_of_range,
    **_REDUCING
    | dict(triggers=_TRIGGERS | {"a partial product can leave float16's range": _product_beyond_float16}),
)
def prod(d: Draw, along: str, keepdims: bool) -> Args:
    shape, axis = shape_and_axis(d, along)
    share = min(1, (6 if d.floating else 3) / max(reduced_count(np.empty(shape), axis), 1))

    def in_range(values: Array) -> Array:
        """Most factors of a long product have to be near 1 in size."""
        if d.floating:
            return np.sign(values) * np.abs(values) ** share
        return np.where(d.rng.random(shape) < share, values, np.where(values < 0, -1, 1))

    return dict(x=d.array(shape, in_range), axis=axis, keepdims=keepdims)


def _norm_roundings(x: Array, axis: Axes, ord: float, **_: Any) -> float:
    if ord == 0 or np.isinf(ord):
        return 0
    # The root, or the gradient's power, magnifies the error of the sum.
    return (reduced_count(x, axis) + 4) * max(1, 1 / abs(ord), abs(1 - 1 / ord)) ** 2


def _at_a_cusp(x: Array, axis: Axes, ord: float, **_: Any) -> Any:
    return ord not in (0, 1) and reference.vector_norm(x, axis=axis, keepdims=True, ord=ord) == 0


def _tied_in_size(x: Array, axis: Axes, keepdims: bool, ord: float) -> Any:
    return np.isinf(ord) and _tied(np.abs(x), axis, keepdims, np.max if ord > 0 else np.min)


def _power_beyond(exponent: int, x: Array, axis: Axes, keepdims: bool, ord: float) -> Any:
    """Of an element or of the norm, in the value or in the gradient."""
    if ord == 0 or np.isinf(ord):
        return False
    norm = reference.vector_norm(x, axis=axis, keepdims=True, ord=ord)
    exponents = np.abs(np.log2(np.where(x == 0, 1, np.abs(x))))
    widest = np.fmax(exponents, np.abs(np.log2(norm))) * max(abs(ord), abs(ord - 1), 1)
    return (widest > exponent).any(axis, keepdims=keepdims)


@op(
    reference.vector_norm,
    Relative(_norm_roundings),
    power="ord",
    options=_OPTIONS | dict(ord=[2, 1, np.inf, -np.inf, 0, 3, 1.5, 0.5, -1]),
    accepts_gradient=answers.subgradient_of_norm,
    undefined_gradient=_at_a_cusp,
    rejects=_BAD_AXES,
    triggers=_TRIGGERS
    | {"the extreme is tied": _tied_in_size}
    | {
        f"a power leaves {dtype}'s range": partial(_power_beyond, exponent)
        for dtype, exponent in dict(float16=12, float32=120, float64=1016).items()
    },
)
def vector_norm(d: Draw, along: str, keepdims: bool, ord: float) -> Args:
    if np.isinf(ord) or ord < 0:
        return _selection(d, along, keepdims) | dict(ord=ord)
    return _reduction(d, along, keepdims=keepdims, ord=ord)


def _truth_test(usual: bool) -> Callable[..., Args]:
    def generate(d: Draw, along: str, keepdims: bool) -> Args:
        shape, axis = shape_and_axis(d, along)
        x = d.array(shape)
        # One element decides about half of the results, and it is often the last.
        rare = d.rng.random(shape) < 0.7 / max(reduced_count(x, axis), 1)
        if x.size and d.rng.random() < 0.3:
            rare = np.arange(x.size).reshape(shape) == x.size - 1
        if d.rng.random() < 0.85:
            x = np.where(rare == usual, d.cast(0), np.where(x == 0, d.cast(1), x))
        return dict(x=x, axis=axis, keepdims=keepdims)

    return generate


_LOGICAL = _REDUCING | dict(dtypes=("bool", *NUMBERS))
any_ = op(reference.any, Exact(), **_LOGICAL)(_truth_test(usual=False))
all_ = op(reference.all, Exact(), **_LOGICAL)(_truth_test(usual=True))
