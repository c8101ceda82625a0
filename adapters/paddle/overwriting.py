from typing import Any

import paddle

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels


def slice_scatter(x: Any, src: Any, axis: int, start: int | None, stop: int | None, step: int) -> Any:
    end = x.shape[axis % x.ndim] if stop is None else stop
    return paddle.slice_scatter(x, src, [axis], [start or 0], [end], [step])


bind(
    index_fill=lambda x, index, value, axis: paddle.index_fill(x, index, axis, value),
    masked_fill=lambda x, mask, value: paddle.masked_fill(x, mask, value),
    masked_scatter=lambda x, mask, source: paddle.masked_scatter(x, mask, source),
    select_scatter=lambda x, src, axis, index: paddle.select_scatter(x, src, axis, index),
    slice_scatter=slice_scatter,
    diagonal_scatter=lambda x, src, offset, axis1, axis2: paddle.diagonal_scatter(
        x, src, offset, axis1, axis2
    ),
)
needs_kernels(
    index_fill="index_put",
    masked_fill="masked_fill|where",
    masked_scatter="where",
    select_scatter="set_value_with_tensor",
    slice_scatter="set_value_with_tensor",
    diagonal_scatter="fill_diagonal_tensor",
)
if VERSION < (3, 0):
    unsupported("masked_scatter", "slice_scatter", reason="this version has no such function")
