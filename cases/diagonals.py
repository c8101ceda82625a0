"""Diagonals and triangles."""

from collections.abc import Callable

import numpy as np

from opconform.cases._diagonal_arguments import DIAGONALS, bad_axes, offset_of, shape_and_diagonal, two_axes
from opconform.cases.creation import _NO_OPERANDS
from opconform.cases.kit import Args, Draw, Exact, Op, op
from opconform.cases.shape import _moving
from opconform.reference import diagonals as reference
from opconform.reference.base import Array

_WIDEST = 70
"""For a length that the result has twice."""


@_moving(
    reference.diag,
    options=dict(vector=[False, True], diagonal=DIAGONALS),
    rejects={"x has three axes": lambda x, **_: dict(x=np.stack([np.atleast_2d(x)] * 2))},
    triggers={
        "x is a vector": lambda x, **_: x.ndim == 1,
        "the diagonal is outside the matrix": lambda x, k: x.ndim == 2 and not -len(x) < k < x.shape[1],
    },
)
def diag(d: Draw, vector: bool, diagonal: str) -> Args:
    if vector:
        return dict(x=d.array(d.dims(1, most=_WIDEST)), k=offset_of(d, diagonal, 4, 4))
    rows, columns = d.dims(2, most=80_000)
    if max(rows, columns) <= _WIDEST and d.boolean():
        rows = columns = max(rows, columns)
    return dict(x=d.array((rows, columns)), k=offset_of(d, diagonal, rows, columns))


@_moving(
    reference.diagonal,
    options=dict(diagonal=["main", *DIAGONALS]),
    rejects=bad_axes(),
)
def diagonal(d: Draw, diagonal: str) -> Args:
    shape, args = shape_and_diagonal(d, diagonal)
    return dict(x=d.array(shape)) | args


@_moving(
    reference.diag_embed,
    options=dict(diagonal=DIAGONALS[:3], last_axes=[True, False]),
    rejects=bad_axes(spare=1),
)
def diag_embed(d: Draw, diagonal: str, last_axes: bool) -> Args:
    shape = d.shape(1, 5, most=5000)
    if shape[-1] > _WIDEST // 2:
        shape = (shape[-1], *shape[1:-1], shape[0]) if len(shape) > 1 else (min(shape[0], _WIDEST),)
    return dict(x=d.array(shape), offset=offset_of(d, diagonal, 4, 4)) | (
        {} if last_axes else two_axes(d, len(shape) + 1)
    )


@_moving(
    reference.block_diag,
    options=dict(count=[1, 2, 3, 6], matrices=[True, False]),
    rejects={"an input has three axes": lambda arrays: dict(arrays=[*arrays, np.atleast_3d(arrays[0])])},
    triggers={"an input is an empty vector": lambda arrays: any(array.shape == (0,) for array in arrays)},
)
def block_diag(d: Draw, count: int, matrices: bool) -> Args:
    shapes = [
        tuple(d.integer(1, 4) for _ in range(2 if matrices else d.integer(0, 2))) for _ in range(count - 1)
    ]
    shapes.insert(d.integer(0, count - 1), d.shape(2 * matrices, 2, most=5000))
    return dict(arrays=list(map(d.array, shapes)))


def _matrix_and_diagonal(d: Draw, diagonal: str, square: bool) -> Args:
    rows, columns = d.dims(2, most=_WIDEST if square else 80_000)
    if min(rows, columns) > 1:
        rows, columns = rows + 2, columns + 2
    columns = rows if square else columns
    return dict(n_rows=rows, n_cols=columns, k=offset_of(d, diagonal, rows, columns), dtype=d.dtype)


def _triangle(function: Callable[..., Array]) -> Op:
    return op(
        function,
        Exact(),
        dtypes=("int64", "int32"),
        options=dict(diagonal=[*DIAGONALS[:3], *DIAGONALS], square=[False, False, False, True]),
        without=_NO_OPERANDS,
        rejects={"a length is negative": lambda **_: dict(n_rows=-2)},
    )(_matrix_and_diagonal)


tril_indices = _triangle(reference.tril_indices)
triu_indices = _triangle(reference.triu_indices)
