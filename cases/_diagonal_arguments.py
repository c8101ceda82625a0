"""Draws a diagonal of the matrices that two axes span."""

from opconform.cases.kit import Args, Draw
from opconform.cases.kit.rejections import Rejections
from opconform.cases.kit.values import Shape
from opconform.cases.shape import _signed

DIAGONALS = ["main", "above", "below", "outside"]


def offset_of(d: Draw, diagonal: str, rows: int, columns: int) -> int:
    return {
        "main": 0,
        "above": d.integer(1, max(columns - 1, 1)),
        "below": -d.integer(1, max(rows - 1, 1)),
        "outside": d.choice((columns, -rows, columns + 3, -rows - 3)),
    }[diagonal]


def two_axes(d: Draw, rank: int) -> Args:
    first, second = (_signed(d, axis, rank) for axis in d.permutation(range(rank))[:2])
    return dict(axis1=first, axis2=second)


def shape_and_diagonal(d: Draw, diagonal: str) -> tuple[Shape, Args]:
    lengths = list(d.shape(min_rank=2, most=80_000))
    axes = two_axes(d, len(lengths))
    first, second = axes.values()
    if max(lengths[first], lengths[second]) <= 70 and d.boolean():  # a long diagonal needs two long axes
        lengths[first] = lengths[second] = max(lengths[first], lengths[second])
    return tuple(lengths), axes | dict(offset=offset_of(d, diagonal, lengths[first], lengths[second]))


def bad_axes(*, spare: int = 0) -> Rejections:
    return {
        "the axes are the same": lambda axis1, **_: dict(axis2=axis1),
        "the axis is too high": lambda x, **_: dict(axis1=0, axis2=x.ndim + spare),
        "the axis is too low": lambda x, **_: dict(axis1=0, axis2=-x.ndim - spare - 1),
    }
