"""Ops that rearrange, repeat or drop elements, whatever their values."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._fill_values import beyond, fill_value, is_number
from opconform.cases._shape_arguments import SHAPE_FORMS, SHAPE_TRIGGERS, in_form, long_sums, sums_many_terms
from opconform.cases.kit import ALL, Args, Draw, Exact, Op, bad_axis, bad_type, op
from opconform.cases.kit.values import Shape
from opconform.reference import shape as reference
from opconform.reference.base import Array

_moving = partial(op, accuracy=Exact(), dtypes=ALL)
_LONGEST = 80_000
"""For ops whose result is several times the size of their input."""


def _signed(d: Draw, axis: int, rank: int) -> int:
    return axis - rank if d.boolean() else axis


def _with_length(shape: Shape, axis: int, length: int) -> Shape:
    return tuple(length if i == axis % len(shape) else n for i, n in enumerate(shape))


def _regrouped(d: Draw, shape: Shape) -> list[int]:
    """Another shape of the same size."""
    if math.prod(shape) == 1:
        return [1] * d.integer(0, 3)
    lengths = [1] * d.integer(1, 5)
    for length in shape:
        for factor in (2, length // 2) if length % 2 == 0 else (length,):
            lengths[d.integer(0, len(lengths) - 1)] *= factor
    return lengths


@_moving(
    reference.reshape,
    options=dict(inferred=[False, True], shape_form=SHAPE_FORMS),
    triggers=SHAPE_TRIGGERS,
    rejects=bad_type("x")
    | {
        "the sizes differ": lambda x, **_: dict(shape=(x.size + 1,)),
        "two lengths are inferred": lambda **_: dict(shape=(-1, -1)),
        "no length can be inferred": lambda x, **_: dict(shape=(-1, x.size + 1)),
    },
)
def reshape(d: Draw, inferred: bool, shape_form: str) -> Args:
    shape = d.shape()
    lengths = _regrouped(d, shape)
    if inferred and lengths:
        lengths[lengths.index(0) if 0 in lengths else d.integer(0, len(lengths) - 1)] = -1
    return dict(x=d.array(shape), shape=in_form(tuple(lengths), shape_form))


@_moving(
    reference.flatten,
    options=dict(whole=[True, False, False]),
    rejects={
        "the axis is too high": lambda x, **_: dict(end_axis=x.ndim),
        "the axis is too low": lambda x, **_: dict(start_axis=-x.ndim - 1),
        "the axes are out of order": lambda x, **_: dict(start_axis=1, end_axis=0) if x.ndim > 1 else None,
    },
)
def flatten(d: Draw, whole: bool) -> Args:
    shape = d.shape()
    if whole or not shape:
        return dict(x=d.array(shape))
    start, end = (_signed(d, axis, len(shape)) for axis in sorted(d.integer(0, len(shape) - 1) for _ in "ab"))
    return dict(x=d.array(shape), start_axis=start, end_axis=end)


@_moving(
    reference.permute_dims,
    options=dict(negative=[False, True]),
    rejects={
        "an axis is repeated": lambda x, **_: dict(axes=(0,) * x.ndim) if x.ndim > 1 else None,
        "an axis is missing": lambda x, **_: dict(axes=tuple(range(x.ndim - 1))) if x.ndim > 1 else None,
        "the axis is too high": lambda x, **_: dict(axes=tuple(range(1, x.ndim + 1))),
    },
)
def permute_dims(d: Draw, negative: bool) -> Args:
    shape = d.shape()
    axes = d.permutation(range(len(shape))[::-1])
    return dict(x=d.array(shape), axes=tuple(_signed(d, a, len(shape)) if negative else a for a in axes))


def _new_axes(d: Draw, rank: int, count: int) -> tuple[int, ...]:
    """Distinct axes of an array that has `count` more than `rank`."""
    return tuple(_signed(d, axis, rank + count) for axis in d.permutation(range(rank + count))[:count])


def _inserts_out_of_order(x: Array, axis: Any) -> bool:
    return isinstance(axis, tuple) and len(axis) > 1 and (min(axis) < 0 or list(axis) != sorted(axis))


@_moving(
    reference.expand_dims,
    options=dict(several=[False, False, True]),
    rejects=bad_axis(spare=1),
    triggers={"the axes are not ascending and non-negative": _inserts_out_of_order},
)
def expand_dims(d: Draw, several: bool) -> Args:
    shape = d.shape(max_rank=5)
    axes = _new_axes(d, len(shape), d.integer(1, min(3, 6 - len(shape))) if several else 1)
    return dict(x=d.array(shape), axis=axes if several else axes[0])


@_moving(
    reference.squeeze,
    options=dict(axes=["one", "several", "all"]),
    rejects=bad_axis(),
    triggers={
        "no axis is removed": lambda x, axis: np.squeeze(x, axis).ndim == x.ndim,
        "several axes are removed": lambda x, axis: np.squeeze(x, axis).ndim < x.ndim - 1,
    },
)
def squeeze(d: Draw, axes: str) -> Args:
    x = d.array(d.shape(max_rank=5))
    added = _new_axes(d, x.ndim, d.integer(1, min(3, 6 - x.ndim)))
    if axes == "all":
        return dict(x=np.expand_dims(x, added) if d.boolean() else x, axis=None)
    return dict(x=np.expand_dims(x, added), axis=added if axes == "several" else added[0])


@_moving(
    reference.broadcast_to,
    options=dict(shape_form=SHAPE_FORMS),
    triggers=SHAPE_TRIGGERS | {"a gradient sums many terms": lambda x, shape: sums_many_terms(shape, x.size)},
    rejects={
        "the shapes do not broadcast": lambda x, **_: (
            dict(shape=(*x.shape[:-1], 2 * x.shape[-1])) if x.ndim and x.shape[-1] > 1 else None
        ),
        "the shape has too few axes": lambda x, **_: (
            dict(shape=x.shape[1:]) if x.ndim > 1 and len(x) > 1 else None
        ),
    },
)
def broadcast_to(d: Draw, shape_form: str) -> Args:
    shape = d.shape()
    x = d.array(d.broadcastable(shape))
    return dict(x=x, shape=in_form(shape, shape_form))


@_moving(
    reference.tile,
    options=dict(counts=["one for each axis", "fewer", "more", "with a zero"]),
    rejects={"a count is negative": lambda x, **_: dict(repetitions=(-2,) * x.ndim)},
    triggers={
        "a count is zero": lambda repetitions, **_: 0 in repetitions,
        "there are more counts than axes": lambda x, repetitions: len(repetitions) > x.ndim,
    },
)
def tile(d: Draw, counts: str) -> Args:
    shape = d.shape(max_rank=5, most=_LONGEST)
    count = {"fewer": d.integer(1, max(len(shape) - 1, 1)), "more": min(len(shape) + d.integer(1, 2), 6)}
    repetitions = [1] * count.get(counts, len(shape))
    for _ in repetitions[:3]:
        repetitions[d.integer(0, len(repetitions) - 1)] = d.integer(1, 3)
    if counts == "with a zero" and repetitions and d.boolean():
        repetitions[d.integer(0, len(repetitions) - 1)] = 0
    return dict(x=d.array(shape), repetitions=tuple(repetitions))


def _mismatched(arrays: list[Array], axis: int) -> Args | None:
    first = arrays[0]
    if first.ndim < 2 or not first.size:
        return None
    return dict(arrays=[first, np.repeat(first, 2, (axis + 1) % first.ndim)], axis=axis % first.ndim)


_UNJOINABLE = {
    "the shapes do not match": _mismatched,
    "the ranks differ": lambda arrays, **_: dict(arrays=[arrays[0], arrays[0][..., None]], axis=0),
}
_COUNTS = {"one": (1, 1), "two": (2, 2), "few": (3, 5), "many": (9, 18)}


@_moving(
    reference.concat,
    options=dict(count=list(_COUNTS), parts=["equal", "unequal", "some empty"]),
    rejects=bad_axis() | _UNJOINABLE,
)
def concat(d: Draw, count: str, parts: str) -> Args:
    shape = d.shape(min_rank=1, most=300 if count == "many" else _LONGEST)
    axis = d.axis(shape)
    others = d.integer(*_COUNTS[count]) - 1
    lengths = [shape[axis] if parts == "equal" else d.integer(1, 4) for _ in range(others)]
    if parts == "some empty" and lengths:
        lengths[d.integer(0, others - 1)] = 0
    lengths.insert(d.integer(0, others), shape[axis])
    return dict(arrays=[d.array(_with_length(shape, axis, n)) for n in lengths], axis=axis)


@_moving(reference.stack, options=dict(count=list(_COUNTS)), rejects=bad_axis(spare=1) | _UNJOINABLE)
def stack(d: Draw, count: str) -> Args:
    shape = d.shape(max_rank=5, most=300 if count == "many" else _LONGEST)
    arrays = [d.array(shape) for _ in range(d.integer(*_COUNTS[count]))]
    return dict(arrays=arrays, axis=_new_axes(d, len(shape), 1)[0])


@_moving(
    reference.split,
    options=dict(parts=["equal", "last is shorter", "listed", "some empty"]),
    rejects=bad_axis()
    | {"the parts are too long": lambda x, axis, **_: dict(split_size_or_sections=(x.shape[axis] + 1, 1))},
)
def split(d: Draw, parts: str) -> Args:
    shape = d.shape(min_rank=1, most=_LONGEST)
    axis, count = d.axis(shape), d.integer(1, 4)
    size = max(shape[axis], 1)
    sizes: Any = [shape[axis], *(d.integer(1, 4) for _ in range(count - 1))] + [0] * (parts == "some empty")
    if parts in ("listed", "some empty"):
        sizes = d.permutation(sizes)
        length = sum(sizes)
    else:
        sizes, length = (
            size,
            shape[axis] * count - (parts != "equal" and shape[axis] > 0) * d.integer(0, size - 1),
        )
    return dict(x=d.array(_with_length(shape, axis, length)), split_size_or_sections=sizes, axis=axis)


@_moving(reference.flip, options=dict(axes=["one", "several", "all"]), rejects=bad_axis())
def flip(d: Draw, axes: str) -> Args:
    shape = d.shape(min_rank=int(axes != "all"))
    return dict(
        x=d.array(shape), axis=d.axis(shape) if axes == "one" else None if axes == "all" else d.axes(shape)
    )


def _padded_with_constant(d: Draw, axes: int, widths: str) -> Args:
    shape = d.shape(min_rank=axes) if d.boolean() else d.dims(axes + 2)
    padded = shape[::-1][: len(shape) if d.integer(0, 3) == 3 else axes]
    lows = [-(min(length, 4) // 2) * (widths == "extreme") for length in padded]
    pad = tuple(d.integer(low, 2 if len(padded) > 2 else 4) for low in lows for _ in "ab")
    return dict(x=d.array(shape), pad=pad, value=fill_value(d))


@_moving(
    reference.pad,
    options=dict(
        mode=["constant", "constant", "reflect", "replicate", "circular"],
        axes=[1, 2, 3],
        widths=["usual", "usual", "extreme"],
    ),
    valid=lambda x, pad, mode, value: (
        is_number(value) and (mode == "constant" or (x.ndim == len(pad) // 2 + 2 and min(pad) >= 0))
    ),
    domain="a Python number to pad with; other modes need a batch, channels and no negative padding",
    rejects={
        "the reflection is wider than the axis": lambda x, pad, mode, **_: (
            dict(pad=(x.shape[-1], *pad[1:])) if mode == "reflect" else None
        )
    },
    triggers=beyond("float32", "value")
    | beyond("float64", "value")
    | long_sums(lambda x, pad, mode, **_: reference.pad(x, pad, mode=mode)),
)
def pad(d: Draw, mode: str, axes: int, widths: str) -> Args:
    """Extreme widths crop a constant pad, and are as wide as the other modes allow."""
    if mode == "constant":
        return _padded_with_constant(d, axes, widths)
    shape = d.dims(axes + 2, least=[0, *[1] * (axes + 1)], most=_LONGEST // 4 ** (axes - 1))
    widest = [length + {"reflect": -1, "circular": 0, "replicate": 1}[mode] for length in shape[:1:-1]]
    amounts = [
        most if widths == "extreme" and d.boolean() else d.integer(0, min(most, 3))
        for most in widest
        for _ in "ab"
    ]
    return dict(x=d.array(shape), pad=tuple(amounts), mode=mode)


def _matrices_and_diagonal(d: Draw, diagonal: str) -> Args:
    shape = d.shape(min_rank=2)
    rows, columns = shape[-2:]
    k = {
        "main": 0,
        "above": d.integer(1, max(columns, 1)),
        "below": -d.integer(1, max(rows, 1)),
        "outside": d.choice((columns + 1, -rows - 1, 1000 + columns, -1000 - rows)),
    }[diagonal]
    return dict(x=d.array(shape), k=k)


def _triangle(function: Callable[..., Array]) -> Op:
    return _moving(
        function,
        options=dict(diagonal=["main", "above", "below", "outside"]),
        rejects={"the input is a vector": lambda x, **_: dict(x=x.ravel())},
    )(_matrices_and_diagonal)


triu = _triangle(reference.triu)
tril = _triangle(reference.tril)


@_moving(
    reference.unfold,
    options=dict(square=[True, False], dilated=[False, True], padded=[False, True], strided=[False, True]),
    rejects={
        "the kernel is larger than the image": lambda x, **_: dict(
            kernel_size=max(x.shape[2:]) + 3, padding=0
        ),
        "the stride is zero": lambda **_: dict(stride=0),
    },
)
def unfold(d: Draw, square: bool, dilated: bool, padded: bool, strided: bool) -> Args:
    def pair(low: int, high: int) -> tuple[int, int]:
        first = d.integer(low, high)
        return first, first if square else d.integer(low, high)

    pairs = dict(
        kernel_size=pair(1, 3),
        dilation=pair(1 + dilated, 1 + 2 * dilated),
        padding=pair(int(padded), 3 * padded),
        stride=pair(1 + strided, 1 + 2 * strided),
    )
    images, channels, *room = d.dims(4, least=[0, 1, 1, 1], most=5000)
    sides = [
        max(1, extra + spacing * (size - 1) - 2 * margin)
        for extra, size, spacing, margin, _ in zip(room, *pairs.values(), strict=True)
    ]
    return dict(x=d.array((images, channels, *sides))) | {k: v[0] if square else v for k, v in pairs.items()}
