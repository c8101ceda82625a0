"""Ops that replace part of a copy of x."""

from typing import Any

import numpy as np

from opconform.cases._diagonal_arguments import DIAGONALS, bad_axes, shape_and_diagonal
from opconform.cases._fill_values import beyond, fill_value
from opconform.cases._indexing_keys import _slice
from opconform.cases._shape_arguments import MANY_TERMS
from opconform.cases.indexing import _along, _count, _moving, _out_of_range, _shape_and_axis
from opconform.cases.kit import Args, Draw, bad_axis
from opconform.reference import overwriting as reference
from opconform.reference.base import Array

_VALUE_FORMS = dict(form=["number", "tensor"])
_FILLING = (
    beyond("float32", "value")
    | beyond("float64", "value")
    | {"a gradient sums many terms": lambda x, **_: x.size >= MANY_TERMS}
)


def _value(d: Draw, form: str) -> Any:
    return fill_value(d) if form == "number" else d.array(())


@_moving(
    reference.index_fill,
    options=_VALUE_FORMS | dict(negative=[False, True], repeats=[False, True]),
    rejects=bad_axis() | _out_of_range("index"),
    triggers=_FILLING
    | {
        "an index is repeated": lambda x, index, axis, **_: (
            np.unique(index % max(x.shape[axis], 1)).size < index.size
        )
    },
)
def index_fill(d: Draw, form: str, negative: bool, repeats: bool) -> Args:
    shape, axis = _shape_and_axis(d)
    length = shape[axis]
    index = d.indices((_count(d, length),), length, negative=negative)
    if not repeats:
        index = index[np.sort(np.unique(index % max(length, 1), return_index=True)[1])]
    return dict(x=d.array(shape), index=index, value=_value(d, form), axis=axis)


def _longer_mask(x: Array, **_: Any) -> Args | None:
    return dict(mask=np.zeros(x.shape[-1] + 1, bool)) if x.ndim and x.shape[-1] > 1 else None


_BAD_MASK = {"the mask does not broadcast": _longer_mask}
_MASKING = {"the mask is broadcast": lambda x, mask, **_: mask.shape != x.shape}


@_moving(
    reference.masked_fill,
    options=_VALUE_FORMS | dict(broadcast=[False, True]),
    rejects=_BAD_MASK,
    triggers=_FILLING | _MASKING,
)
def masked_fill(d: Draw, form: str, broadcast: bool) -> Args:
    shape = d.shape()
    return dict(
        x=d.array(shape), mask=d.mask(d.broadcastable(shape) if broadcast else shape), value=_value(d, form)
    )


def _one_value_short(x: Array, mask: Array, source: Array) -> Args | None:
    count = np.broadcast_to(mask, x.shape).sum()
    return dict(source=source.ravel()[: count - 1]) if count > 1 else None


@_moving(
    reference.masked_scatter,
    options=dict(broadcast=[False, True], source=["just enough", "longer", "like x"]),
    rejects=_BAD_MASK | {"the source is too short": _one_value_short},
    triggers=_MASKING | {"the source is empty": lambda source, **_: source.size == 0},
)
def masked_scatter(d: Draw, broadcast: bool, source: str) -> Args:
    shape = d.shape()
    mask = d.mask(d.broadcastable(shape) if broadcast else shape)
    count = int(np.broadcast_to(mask, shape).sum()) + d.integer(1, 5) * (source == "longer")
    return dict(x=d.array(shape), mask=mask, source=d.array(shape if source == "like x" else (count,)))


def _longer_source(src: Array, **_: Any) -> Args | None:
    return dict(src=np.concatenate([src, src], -1)) if src.ndim and src.size else None


_BAD_SOURCE = {"src has the wrong shape": _longer_source}


@_moving(
    reference.select_scatter,
    options=dict(negative=[False, True]),
    rejects=bad_axis()
    | _BAD_SOURCE
    | {
        "the index is too high": lambda x, axis, **_: dict(index=x.shape[axis]),
        "the index is too low": lambda x, axis, **_: dict(index=-x.shape[axis] - 1),
    },
)
def select_scatter(d: Draw, negative: bool) -> Args:
    shape, axis = _shape_and_axis(d)
    shape = _along(shape, axis, shape[axis] or 2)
    index = d.integer(0, shape[axis] - 1) - negative * shape[axis]
    return dict(x=d.array(shape), src=d.array(_along(shape, axis)), axis=axis, index=index)


def _bound_is_beyond(x: Array, axis: int, start: int | None, stop: int | None, **_: Any) -> bool:
    return any(bound is not None and abs(bound) > x.shape[axis] for bound in (start, stop))


@_moving(
    reference.slice_scatter,
    options=dict(bounds=["slice", "slice", "beyond"]),
    rejects=bad_axis() | _BAD_SOURCE | {"the step is zero": lambda **_: dict(step=0)},
    triggers={"a bound is out of range": _bound_is_beyond},
)
def slice_scatter(d: Draw, bounds: str) -> Args:
    shape, axis = _shape_and_axis(d)
    part = _slice(d, shape[axis], bounds)
    x, src = d.array(shape), d.array(_along(shape, axis, len(range(shape[axis])[part])))
    return dict(x=x, src=src, axis=axis, start=part.start, stop=part.stop, step=part.step or 1)


@_moving(
    reference.diagonal_scatter,
    options=dict(diagonal=DIAGONALS),
    rejects=bad_axes() | _BAD_SOURCE,
    triggers={"x is empty": lambda x, **_: x.size == 0},
)
def diagonal_scatter(d: Draw, diagonal: str) -> Args:
    shape, args = shape_and_diagonal(d, diagonal)
    x = d.array(shape)
    return dict(x=x, src=d.array(x.diagonal(**args).shape)) | args
