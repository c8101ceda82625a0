"""Draws a shape together with the axes to work along, since kernels differ by where those lie."""

from typing import Any

from opconform.cases.kit import Draw
from opconform.cases.kit.values import Shape
from opconform.reference._reductions_axes import Axes

ONE_AXIS = ("last", "leading", "any")
"""The planned length goes to the last axis, or to one with a stride, or wherever it falls."""
ANY_AXES = ("all", *ONE_AXIS, "several")


def shape_and_axis(
    d: Draw, along: str, *, filled: bool = False, most: int | None = None, max_rank: int = 6
) -> tuple[Shape, Any]:
    """With `filled`, only the other axes may be empty."""
    lengths = list(d.shape({"all": 0, "leading": 2, "several": 2}.get(along, 1), max_rank, most=most))
    rank = len(lengths)
    axis: Axes
    if along == "all":
        axis = None
    elif along == "several":
        listed = d.axes(tuple(lengths))
        axis = listed if len(listed) > 1 else d.axes(tuple(lengths))  # seldom a tuple of one
    elif along == "any":
        axis = d.integer(0, rank - 1) - rank * d.integer(0, 1)
    else:
        axis = rank - 1 if along == "last" else d.integer(0, rank - 2)
        planned = lengths.index(0 if 0 in lengths else max(lengths))
        lengths[axis], lengths[planned] = lengths[planned], lengths[axis]
        if along == "leading":
            lengths[-1] = max(lengths[-1], 2)
        axis -= rank * d.integer(0, 1)
    if filled and 0 in lengths:
        reduced = range(rank) if axis is None else axis if isinstance(axis, tuple) else [axis]
        kept = sorted(set(range(rank)) - {each % rank for each in reduced})
        lengths = [length or 2 for length in lengths]
        if kept:
            lengths[d.choice(kept)] = 0
    return tuple(lengths), axis
