"""Ops that combine values into chosen elements of a copy of x."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases import _scattering_answers as answers
from opconform.cases._shape_arguments import MANY_TERMS
from opconform.cases._stepwise_accuracy import Stepwise
from opconform.cases.indexing import (
    _along,
    _contested,
    _count,
    _holds_a_written_value,
    _out_of_range,
    _shape_and_axis,
)
from opconform.cases.kit import ALL, NUMBERS, Accumulating, Args, Draw, bad_axis, op
from opconform.cases.kit.values import Shape
from opconform.reference import scattering as reference
from opconform.reference._indexing_keys import positions, scattered_to
from opconform.reference.base import Array

_MEETINGS = dict(meetings=["none", "some", "many"])


def _positions(d: Draw, shape: Shape, axis: int, length: int, meetings: str) -> Array:
    """Positions along an axis: all different, at random, or crowded into one or two places."""
    if meetings == "none":
        return (
            d.rng.random(_along(shape, axis, length))
            .argsort(axis)
            .take(np.arange(min(shape[axis], length)), axis)
        )
    return d.indices(shape, length) if meetings == "some" else d.rng.choice(d.indices((2,), length), shape)


def _index_and_source(d: Draw, meetings: str, extent: str) -> tuple[Shape, Array, Shape, int]:
    shape, axis = _shape_and_axis(d)
    lines = tuple(d.integer(min(n, 1), n) for n in shape) if extent == "part of x" else shape
    index = _positions(d, _along(lines, axis, _count(d, shape[axis])), axis, shape[axis], meetings)
    source = tuple(n + d.integer(0, 2) for n in index.shape) if extent == "part of src" else index.shape
    return shape, index, source, axis


def _crowding(targets: Callable[..., Array]) -> dict[str, Callable[..., Array]]:
    def at_least(count: int) -> Callable[..., Array]:
        return lambda x, **args: (
            np.bincount(targets(x, **args).ravel(), minlength=x.size).reshape(x.shape) >= count
        )

    return {
        "an element gets a value": at_least(1),
        "an element gets several values": at_least(2),
        f"an element gets {MANY_TERMS // 2} values": at_least(MANY_TERMS // 2),
    }


_SCATTERING: dict[str, Any] = dict(
    options=_MEETINGS | dict(extent=["whole", "whole", "part of x", "part of src"]),
    rejects=bad_axis()
    | _out_of_range("index")
    | {
        "src is smaller than index": lambda index, src, **_: (
            dict(src=src[: len(index) - 1]) if len(index) > 2 and index.size else None
        )
    },
    triggers=_crowding(lambda x, index, axis, **_: scattered_to(x, index, axis))
    | {
        "index is smaller than src": lambda index, src, **_: index.shape != src.shape,
        "index is smaller than x on another axis": lambda x, index, axis, **_: (
            _along(x.shape, axis) != _along(index.shape, axis)
        ),
    },
)


@op(reference.scatter_add, Accumulating(), dtypes=ALL, **_SCATTERING)
def scatter_add(d: Draw, meetings: str, extent: str) -> Args:
    shape, index, source, axis = _index_and_source(d, meetings, extent)
    return dict(x=d.array(shape), index=index, src=d.array(source), axis=axis)


def _size_of_terms(x: Array, src: Array, reduce: str, **args: Any) -> Any:
    if reduce in ("amax", "amin"):
        return np.zeros(x.shape)
    return reference.scatter_reduce(np.abs(x), src=np.abs(src), reduce=reduce, **args)


def _mean_wraps(x: Array, src: Array, reduce: str, **args: Any) -> Any:
    if reduce != "mean" or x.dtype.kind == "f":
        return False
    total = reference.scatter_reduce(x * 1.0, src=src * 1.0, **args)
    limits, counts = np.iinfo(x.dtype), reference._terms(x, src=src, **args).counts().reshape(x.shape)
    return (
        (total <= limits.min - 0.5) | (np.maximum(total, counts) >= limits.max + 0.5) | (total <= -(2.0**63))
    )


def _count_wraps(x: Array, **args: Any) -> bool:
    counts = reference._terms(x, **args).counts()
    return x.dtype.kind in "iu" and bool(((counts > 0) & (counts.astype(x.dtype) == 0)).any())


@op(
    reference.scatter_reduce,
    Stepwise(_size_of_terms, lambda **args: reference._terms(**args).counts().reshape(args["x"].shape)),
    dtypes=NUMBERS,
    options=_SCATTERING["options"]
    | dict(reduce=["sum", "prod", "mean", "amax", "amin"], include_self=[True, False]),
    undefined=_mean_wraps,
    accepts=answers.product_out_of_range,
    accepts_gradient=answers.other_gradients,
    rejects=_SCATTERING["rejects"] | {"the reduction is unknown": lambda **_: dict(reduce="median")},
    triggers=_SCATTERING["triggers"]
    | {
        "a partial product can leave float16's range": lambda **args: answers.widest_exponent(**args) > 12,
        "an element's count wraps to 0 in the dtype": _count_wraps,
        "x is left out but equals the result": lambda **args: (
            (reference.scatter_reduce(**args) == args["x"]) & (not args["include_self"])
        ),
    },
)
def scatter_reduce(d: Draw, meetings: str, extent: str, reduce: str, include_self: bool) -> Args:
    shape, index, source, axis = _index_and_source(d, meetings, extent)
    share = min(1, 6 / max(index.shape[axis], 1)) if reduce == "prod" and meetings == "many" else 1

    def in_range(values: Array) -> Array:
        """Most factors of a long product have to be near 1 in size."""
        if d.floating:
            return np.sign(values) * np.abs(values) ** share
        return np.where(d.rng.random(source) < share, values, 1)

    x, src = d.array(shape), d.array(source, in_range if share < 1 else None)
    return dict(x=x, index=index, src=src, axis=axis, reduce=reduce, include_self=include_self)


def _size_of_scaled_terms(x: Array, source: Array, alpha: float, **args: Any) -> Array:
    return reference.index_add(np.abs(x), source=np.abs(source), alpha=abs(alpha), **args)


def _slices_added(x: Array, index: Array, axis: int, **_: Any) -> Array:
    counts = 1 + np.bincount(index, minlength=x.shape[axis])
    return counts.reshape(_along((1,) * x.ndim, axis, len(counts)))


@op(
    reference.index_add,
    Stepwise(_size_of_scaled_terms, _slices_added),
    dtypes=NUMBERS,
    options=_MEETINGS | dict(scaled=[False, True], index_dtype=["int64", "int32"]),
    valid=lambda x, alpha, **_: x.dtype.kind == "f" or (alpha % 1 == 0 and alpha > 0),
    domain="a positive whole alpha, for integers",
    rejects=bad_axis()
    | _out_of_range("index")
    | {"a slice is missing": lambda index, **_: dict(index=np.append(index, index)) if index.size else None},
    triggers=_crowding(lambda x, index, axis, **_: positions(x).take(index, axis)),
)
def index_add(d: Draw, meetings: str, scaled: bool, index_dtype: str) -> Args:
    shape, axis = _shape_and_axis(d)
    index = _positions(d, (_count(d, shape[axis]),), 0, shape[axis], meetings).astype(index_dtype)
    alpha = d.choice((0.3, -1.5, 2) if d.floating else (2, 3)) if scaled else 1
    return dict(
        x=d.array(shape), index=index, source=d.array(_along(shape, axis, len(index))), axis=axis, alpha=alpha
    )


def _put_targets(x: Array, indices: tuple[Array, ...], **_: Any) -> Array:
    return np.asarray(positions(x)[indices])


def _any_put_value(actual: Any, eps: float, x: Array, indices: Any, values: Array, accumulate: bool) -> Any:
    return not accumulate and _holds_a_written_value(actual[0], _put_targets(x, indices), values)


def _beyond(sign: int) -> Callable[..., Args]:
    def spoil(x: Array, **_: Any) -> Args:
        return dict(
            indices=(np.array([0, len(x) if sign > 0 else -len(x) - 1]),), values=np.ones((1,), x.dtype)
        )

    return spoil


@op(
    reference.index_put,
    Accumulating(),
    dtypes=ALL,
    options=dict(
        key=["one array", "several arrays", "matrices", "mask"],
        accumulate=[False, True],
        broadcast=[False, True],
        negative=[False, True],
    ),
    accepts=_any_put_value,
    undefined_gradient=lambda accumulate, **args: {
        "values": not accumulate and bool(_contested(_put_targets(**args)).any())
    },
    rejects={"an index is too high": _beyond(1), "an index is too low": _beyond(-1)},
    triggers=_crowding(_put_targets)
    | {
        "the values are broadcast": lambda values, **args: values.shape != _put_targets(**args).shape,
        "the key is a mask": lambda indices, **_: indices[0].dtype == bool,
        "nothing is selected": lambda **args: _put_targets(**args).size == 0,
        "a gradient sums many terms": lambda values, **args: (
            _put_targets(**args).size >= MANY_TERMS * values.size
        ),
    },
)
def index_put(d: Draw, key: str, accumulate: bool, broadcast: bool, negative: bool) -> Args:
    shape = d.shape(1, 5, most=80_000)
    used = 1 if key == "one array" else d.integer(min(2, len(shape)) if key != "mask" else 1, len(shape))
    picks = (*[d.integer(2, 3)] * (key == "matrices"), _count(d, max(shape[:used]) * all(shape[:used])))
    if key == "mask":
        indices: tuple[Array, ...] = (d.mask(shape[:used]),)
        picks = (int(indices[0].sum()),)
    else:
        shapes = [picks] + [picks[-1:] if d.boolean() else picks for _ in range(used - 1)]
        indices = tuple(d.indices(each, n, negative=negative) for each, n in zip(shapes, shape, strict=False))
    selection = (*picks, *shape[used:])
    x, values = d.array(shape), d.array(d.broadcastable(selection) if broadcast else selection)
    return dict(x=x, indices=indices, values=values, accumulate=accumulate)
