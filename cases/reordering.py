"""Ops that turn, shift, cut or repeat an array."""

import numpy as np

from opconform.cases._diagonal_arguments import bad_axes, two_axes
from opconform.cases._shape_arguments import long_sums, sums_many_terms
from opconform.cases.kit import Args, Draw, bad_axis
from opconform.cases.shape import _LONGEST, _moving, _signed, _with_length
from opconform.reference import reordering as reference


def _shift(d: Draw, length: int, reach: str) -> int:
    """Within the axis, or by whole turns and more."""
    shift = (
        d.integer(1, max(length - 1, 1))
        if reach == "within"
        else d.choice((0, 1, 2)) * length + d.integer(0, 2)
    )
    return -shift if d.boolean() else shift


@_moving(
    reference.roll,
    options=dict(axes=["one", "several", "one twice", "flattened"], reach=["within", "within", "turns"]),
    rejects={
        "the axis is too high": lambda x, **_: dict(shift=1, axis=x.ndim),
        "the axis is too low": lambda x, **_: dict(shift=1, axis=-x.ndim - 1),
        "a shift is missing": lambda x, **_: dict(shift=(1,), axis=(0, 1)) if x.ndim > 1 else None,
    },
    triggers={
        "an axis is repeated": lambda x, axis, **_: (
            isinstance(axis, tuple) and len({a % x.ndim for a in axis}) < len(axis)
        )
    },
)
def roll(d: Draw, axes: str, reach: str) -> Args:
    x = d.array(d.shape(min_rank=int(axes != "flattened")))
    if axes == "flattened":
        return dict(x=x, shift=_shift(d, x.size, reach))
    listed = d.axes(x.shape) if axes == "several" else (d.axis(x.shape),) * (1 + (axes == "one twice"))
    shifts = tuple(_shift(d, x.shape[axis], reach) for axis in listed)
    return (
        dict(x=x, shift=shifts[0], axis=listed[0]) if axes == "one" else dict(x=x, shift=shifts, axis=listed)
    )


@_moving(
    reference.rot90,
    options=dict(k=[1, 2, 3, 0], turns=[0, -1, 1]),
    rejects={
        "the axes are the same": lambda axes, **_: dict(axes=(axes[0], axes[0])),
        "the axis is too high": lambda x, **_: dict(axes=(1, x.ndim)),
    },
)
def rot90(d: Draw, k: int, turns: int) -> Args:
    shape = d.shape(min_rank=2)
    return dict(x=d.array(shape), k=k + 4 * turns, axes=tuple(two_axes(d, len(shape)).values()))


@_moving(
    reference.repeat,
    options=dict(
        counts=["number", "number", "each", "each, some zero", "one for all"], flattened=[False, True]
    ),
    rejects=bad_axis()
    | {
        "a count is negative": lambda **_: dict(repeats=-1),
        "there are too many counts": lambda x, **_: dict(repeats=np.ones(x.size + 2, np.int64)),
    },
    triggers=long_sums(reference.repeat)
    | {
        "the counts are a tensor": lambda repeats, **_: isinstance(repeats, np.ndarray),
        "one count stands for several": lambda x, repeats, axis: (
            np.shape(repeats) == (1,) and (x.size if axis is None else x.shape[axis]) != 1
        ),
    },
)
def repeat(d: Draw, counts: str, flattened: bool) -> Args:
    x = d.array(d.shape(min_rank=int(not flattened), max_rank=5, most=_LONGEST))
    axis = None if flattened else d.axis(x.shape)
    length, number = (
        x.size if axis is None else x.shape[axis],
        d.choice((2, 3, 1, 4, 2, 3, 0, 37 if x.size < 99 else 2)),
    )
    if counts.startswith("each"):
        return dict(x=x, repeats=d.rng.integers(int(counts == "each"), 4, length), axis=axis)
    return dict(x=x, repeats=number if counts == "number" else np.array([number]), axis=axis)


@_moving(
    reference.moveaxis,
    options=dict(several=[False, True]),
    rejects={
        "the axis is too high": lambda x, **_: dict(source=0, destination=x.ndim),
        "the axis is too low": lambda x, **_: dict(source=-x.ndim - 1, destination=0),
        "an axis is repeated": lambda x, **_: (
            dict(source=(0, 1), destination=(0, -x.ndim)) if x.ndim > 1 else None
        ),
    },
)
def moveaxis(d: Draw, several: bool) -> Args:
    shape = d.shape(min_rank=2)
    rank = len(shape)
    count = d.integer(1, rank) if several else 1
    source, destination = (
        tuple(_signed(d, axis, rank) for axis in d.permutation(axes)[:count])
        for axes in (range(rank), range(rank)[::-1])
    )
    return dict(
        x=d.array(shape),
        source=source if several else source[0],
        destination=destination if several else destination[0],
    )


@_moving(
    reference.swapaxes,
    options=dict(same=[False, False, False, True]),
    rejects={reason: spoil for reason, spoil in bad_axes().items() if "too" in reason},
)
def swapaxes(d: Draw, same: bool) -> Args:
    shape = d.shape(min_rank=2 - same)
    return dict(x=d.array(shape)) | (
        dict.fromkeys(("axis1", "axis2"), d.axis(shape)) if same else two_axes(d, len(shape))
    )


@_moving(
    reference.unflatten,
    options=dict(inferred=[False, True]),
    rejects=bad_axis() | {"the sizes differ": lambda x, axis, **_: dict(sizes=(x.shape[axis] + 1, 1))},
)
def unflatten(d: Draw, inferred: bool) -> Args:
    shape = d.shape(1, 4, most=_LONGEST)
    axis = d.axis(shape)
    sizes = list(d.permutation([shape[axis], *(d.integer(1, 3) for _ in range(d.choice((1, 2, 0))))]))
    x = d.array(_with_length(shape, axis, int(np.prod(sizes))))
    if inferred:
        sizes[sizes.index(0) if 0 in sizes else d.integer(0, len(sizes) - 1)] = -1
    return dict(x=x, axis=axis, sizes=tuple(sizes))


@_moving(
    reference.unstack,
    valid=lambda x, axis: x.shape[axis] > 0,
    domain="an axis that is not empty",
    rejects=bad_axis(),
)
def unstack(d: Draw) -> Args:
    shape = d.shape(min_rank=1)
    axis = d.axis(shape)
    if not 0 < shape[axis] < 20:
        shape = (*shape[:5], d.integer(1, 5))
        axis = d.integer(0, len(shape) - 1)
        shape = (*shape[:axis], shape[-1], *shape[axis:-1])
    return dict(x=d.array(shape), axis=axis)


@_moving(
    reference.tensor_split,
    options=dict(parts=["a number", "a number", "positions", "negative positions", "any positions"]),
    rejects=bad_axis() | {"there are no parts": lambda **_: dict(indices_or_sections=0)},
    triggers={
        "a part is empty": lambda **args: any(part.size == 0 for part in reference.tensor_split(**args)),
        "a position is before the start": lambda x, indices_or_sections, axis: (
            np.min(indices_or_sections, initial=0) < -x.shape[axis]
        ),
        "parts overlap": lambda **args: (
            sum(part.size for part in reference.tensor_split(**args)) > args["x"].size
        ),
    },
)
def tensor_split(d: Draw, parts: str) -> Args:
    shape = d.shape(min_rank=1)
    axis, count = d.axis(shape), d.integer(1, 4)
    length = shape[axis]
    if parts == "any positions":
        cuts = [d.integer(-length - 2, length + 2) for _ in range(count)]
    else:
        cuts = sorted(
            d.integer(0, max(length - 1, 0)) - length * (parts != "positions") for _ in range(count)
        )
    return dict(
        x=d.array(shape),
        indices_or_sections=d.integer(1, 6) if parts == "a number" else tuple(cuts),
        axis=axis,
    )


@_moving(
    reference.cartesian_prod,
    options=dict(count=[2, 3, 4, 1]),
    rejects={"an input is a matrix": lambda arrays: dict(arrays=[np.tile(arrays[0], (2, 2)), *arrays])},
    triggers={
        "a gradient sums many terms": lambda arrays: sums_many_terms(
            tuple(map(len, arrays)), min(map(len, arrays))
        )
    },
)
def cartesian_prod(d: Draw, count: int) -> Args:
    return dict(arrays=[d.array((length,)) for length in d.dims(count, most=_LONGEST)])
