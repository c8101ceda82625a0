from typing import Any

import paddle

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels


def scatter_reduce(x: Any, index: Any, src: Any, axis: int, reduce: str, include_self: bool) -> Any:
    name = {"sum": "add", "prod": "mul"}.get(reduce, reduce)
    return paddle.put_along_axis(x, index, src, axis, name, include_self, broadcast=False)


bind(
    scatter_add=lambda x, index, src, axis: paddle.put_along_axis(
        x, index, src, axis, "add", broadcast=False
    ),
    scatter_reduce=scatter_reduce,
    index_add=lambda x, index, source, axis, alpha: paddle.index_add(
        x, index, axis, source, **({} if alpha == 1 else dict(alpha=alpha))
    ),
    index_put=lambda x, indices, values, accumulate: paddle.index_put(x, indices, values, accumulate),
)
needs_kernels(
    scatter_add="put_along_axis",
    scatter_reduce="put_along_axis",
    index_add="index_add",
    index_put="index_put",
)
if VERSION < (3, 3):
    unsupported("index_add", when=lambda alpha, **_: alpha != 1, reason="this version takes no alpha")
