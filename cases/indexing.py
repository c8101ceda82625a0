"""Ops that read or write chosen elements."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._fill_values import beyond, fill_value
from opconform.cases._indexing_keys import (
    KEY_OPTIONS,
    KEY_REJECTIONS,
    KEY_TRIGGERS,
    is_unambiguous,
    shape_and_key,
)
from opconform.cases._shape_arguments import MANY_TERMS, long_sums
from opconform.cases.kit import ALL, Args, Draw, Exact, bad_axis, bad_broadcast, op
from opconform.cases.kit.values import Shape
from opconform.reference import indexing as reference
from opconform.reference._indexing_keys import Key, positions, scattered_to, selected
from opconform.reference.base import Array

_moving = partial(op, accuracy=Exact(), dtypes=ALL)
_LONGEST = 80_000


@_moving(
    reference.getitem,
    options=KEY_OPTIONS,
    valid=is_unambiguous,
    domain="a key in which no Ellipsis for zero axes stands between indices, beside an array",
    rejects=KEY_REJECTIONS,
    triggers=KEY_TRIGGERS | long_sums(reference.getitem),
)
def getitem(d: Draw, **key_options: Any) -> Args:
    shape, key = shape_and_key(d, **key_options)
    return dict(x=d.array(shape), key=key)


def _holds_a_written_value(result: Array, targets: Array, values: Any) -> Array:
    """Of the elements that are written more than once."""
    found, values = result.ravel()[targets], np.broadcast_to(values, targets.shape)
    right = np.zeros(result.size, bool)
    right[targets[(found == values) | ((found != found) & (values != values))]] = True
    return (right & (np.bincount(targets.ravel(), minlength=result.size) > 1)).reshape(result.shape)


def _contested(targets: Array) -> Array:
    return np.bincount(targets.ravel())[targets] > 1


def _any_assigned_value(actual: tuple[Array, ...], eps: float, x: Array, key: Key, value: Any) -> Array:
    return _holds_a_written_value(actual[0], selected(positions(x), key, "advanced"), value)


def _assigns_twice(x: Array, key: Key, **_: Any) -> bool:
    return bool(_contested(selected(positions(x), key, "advanced")).any())


def _with_scalar_value(spoil: Callable[..., Args | None]) -> Callable[..., Args | None]:
    return lambda **args: (spoilt := spoil(**args)) and spoilt | dict(value=np.ones((), args["x"].dtype))


@_moving(
    reference.setitem,
    options=KEY_OPTIONS | dict(source=["array", "broadcast", "number"]),
    valid=is_unambiguous,
    domain="a key in which no Ellipsis for zero axes stands between indices, beside an array",
    accepts=_any_assigned_value,
    undefined_gradient=lambda **args: {"value": _assigns_twice(**args)},
    rejects={reason: _with_scalar_value(spoil) for reason, spoil in KEY_REJECTIONS.items()}
    | {"the value does not broadcast": lambda x, **_: dict(key=(...,), value=np.concatenate([x, x, x], -1))},
    triggers=KEY_TRIGGERS
    | beyond("float32", "value")
    | beyond("float64", "value")
    | {
        "an element is assigned twice": _assigns_twice,
        "the value has one element": lambda value, **_: np.size(value) == 1,
        "the value is broadcast": lambda x, key, value: np.shape(value) != np.shape(x[key]),
        "a gradient sums many terms": lambda x, key, value: np.size(x[key]) >= MANY_TERMS * np.size(value),
    },
    # Only a square value fits both conventions and tells them apart.
    examples=[
        dict(
            x=np.zeros((1, 2, 2), np.float32),
            key=(0, slice(None), np.arange(2)),
            value=np.array([[1, 2], [3, 4]], np.float32),
        )
    ],
)
def setitem(d: Draw, source: str, **key_options: Any) -> Args:
    shape, key = shape_and_key(d, **key_options)
    x = d.array(shape)
    if source == "number":
        return dict(x=x, key=key, value=fill_value(d))
    # The value has to fit under both conventions.
    shapes = [selected(x, key, integers).shape for integers in ("advanced", "basic")]
    fitting = tuple(n if n == m else 1 for n, m in zip(*shapes, strict=True))
    return dict(x=x, key=key, value=d.array(d.broadcastable(fitting) if source == "broadcast" else fitting))


def _out_of_range(name: str) -> dict[str, Callable[..., Args | None]]:
    def spoil(sign: int, **args: Any) -> Args | None:
        indices, length = args[name].copy(), args["x"].shape[args["axis"]]
        indices.flat[-1:] = length if sign > 0 else -length - 1
        return {name: indices} if indices.size else None

    return {"an index is too high": partial(spoil, 1), "an index is too low": partial(spoil, -1)}


def _shape_and_axis(d: Draw, max_rank: int = 6) -> tuple[Shape, int]:
    shape = d.shape(1, max_rank, most=_LONGEST)
    return shape, d.axis(shape)


def _count(d: Draw, length: int) -> int:
    """How many positions to pick along an axis: fewer than it has, as many, or more."""
    if length == 0 or d.integer(0, 19) == 19:
        return 0
    return d.choice((d.integer(1, length), length, length + d.integer(1, 4)))


def _along(shape: Shape, axis: int, *lengths: int) -> Shape:
    """The shape with these lengths in place of one axis."""
    axis %= len(shape)
    return (*shape[:axis], *lengths, *shape[axis + 1 :])


@_moving(
    reference.take,
    options=dict(index_rank=[1, 1, 0, 2], negative=[False, True], index_dtype=["int64", "int32"]),
    rejects=bad_axis() | _out_of_range("indices"),
    triggers={
        "the index is 0-d": lambda indices, **_: indices.ndim == 0,
        "the axis is not the first": lambda x, axis, **_: axis % x.ndim > 0,
    }
    | long_sums(reference.take),
)
def take(d: Draw, index_rank: int, negative: bool, index_dtype: str) -> Args:
    shape, axis = _shape_and_axis(d, 5)
    picks = (d.integer(1, 3), _count(d, shape[axis]))[2 - index_rank :] if shape[axis] else (0,)
    indices = d.indices(picks, shape[axis], negative=negative).astype(index_dtype)
    return dict(x=d.array(shape), indices=indices, axis=axis)


@_moving(
    reference.take_along_axis,
    options=dict(broadcast=[None, None, "x", "indices"], negative=[False, True]),
    rejects=bad_axis()
    | _out_of_range("indices")
    | {"the ranks differ": lambda indices, **_: dict(indices=indices[None])},
    triggers=long_sums(reference.take_along_axis),
)
def take_along_axis(d: Draw, broadcast: str | None, negative: bool) -> Args:
    shape, axis = _shape_and_axis(d)
    thin = tuple(n if d.boolean() else 1 for n in shape)
    picks = _along(thin if broadcast == "indices" else shape, axis, _count(d, shape[axis]))
    x = d.array(_along(thin if broadcast == "x" else shape, axis, shape[axis]))
    return dict(x=x, indices=d.indices(picks, shape[axis], negative=negative), axis=axis)


def _any_scattered_value(
    actual: tuple[Array, ...], eps: float, x: Array, index: Array, src: Any, axis: int
) -> Array:
    return _holds_a_written_value(actual[0], scattered_to(x, index, axis), src)


@_moving(
    reference.scatter,
    options=dict(repeats=[False, True], whole=[True, False], source=["array", "array", "number"]),
    valid=lambda index, src, **_: (
        (index >= 0).all() and (np.ndim(src) > 0 or not isinstance(src, np.ndarray))
    ),
    domain="an index that is not negative, and a source that is not 0-d",
    accepts=_any_scattered_value,
    undefined_gradient=lambda x, index, axis, **_: {"src": _contested(scattered_to(x, index, axis))},
    rejects=bad_axis() | _out_of_range("index"),
    triggers=beyond("float32", "src")
    | beyond("float64", "src")
    | {
        "index is smaller than x on another axis": lambda x, index, axis, **_: (
            _along(x.shape, axis) != _along(index.shape, axis)
        )
    },
)
def scatter(d: Draw, repeats: bool, whole: bool, source: str) -> Args:
    shape, axis = _shape_and_axis(d)
    length, count = shape[axis], _count(d, shape[axis])
    lines = shape if whole else tuple(d.integer(min(n, 1), n) for n in shape)
    if repeats:
        index = d.indices(_along(lines, axis, count), length)
    else:
        index = (
            d.rng.random(_along(lines, axis, length)).argsort(axis).take(np.arange(min(count, length)), axis)
        )
    return dict(
        x=d.array(shape),
        index=index,
        src=fill_value(d) if source == "number" else d.array(index.shape),
        axis=axis,
    )


@_moving(
    reference.indexing_one_hot,
    options=dict(keepdims=[False, True]),
    valid=lambda index, **_: (index >= 0).all(),
    domain="an index that is not negative",
    rejects=bad_axis() | _out_of_range("index"),
)
def indexing_one_hot(d: Draw, keepdims: bool) -> Args:
    shape, axis = _shape_and_axis(d)
    if shape[axis] == 0:
        shape = _along(shape, axis, 2)
    return dict(
        x=d.array(shape), index=d.indices(_along(shape, axis), shape[axis]), axis=axis, keepdims=keepdims
    )


@_moving(
    reference.masked_select,
    options=dict(broadcast=[None, None, "x", "mask"]),
    rejects=bad_broadcast("mask")
    | {"the mask is not boolean": lambda mask, **_: dict(mask=mask.astype(np.int64))},
    triggers={"the mask is all false": lambda mask, **_: not mask.any()} | long_sums(reference.masked_select),
)
def masked_select(d: Draw, broadcast: str | None) -> Args:
    shape = d.shape()
    x, mask = (d.broadcastable(shape) if broadcast == name else shape for name in ("x", "mask"))
    return dict(x=d.array(x), mask=d.mask(mask))


@_moving(reference.nonzero, options=dict(vector=[True, False]))
def nonzero(d: Draw, vector: bool) -> Args:
    x = d.array(d.shape(1, 1 if vector else 6))
    return dict(x=np.where(d.mask(x.shape), x, np.zeros_like(x)))


@_moving(reference.stop_gradient)
def stop_gradient(d: Draw) -> Args:
    return dict(x=d.array(d.shape()))
