from typing import Any

import paddle

from .. import bind, follows, unsupported
from . import VERSION
from ._kernels import needs_kernels


def setitem(x: Any, key: Any, value: Any) -> Any:
    result = x.clone()
    if not paddle.in_dynamic_mode():
        return paddle.static.setitem(result, key, value)
    result[key] = value
    return result


def take(x: Any, indices: Any, axis: int) -> Any:
    if indices.ndim < 2:
        return paddle.gather(x, indices, axis)
    return paddle.unflatten(paddle.gather(x, indices.flatten(), axis), axis, indices.shape)


def indexing_one_hot(x: Any, index: Any, axis: int, keepdims: bool) -> Any:
    taken = paddle.take_along_axis(x, index.unsqueeze(axis), axis)
    return taken if keepdims else taken.squeeze(axis)


bind(
    getitem=lambda x, key: x[key],
    setitem=setitem,
    take=take,
    take_along_axis=paddle.take_along_axis,
    scatter=lambda x, index, src, axis: paddle.put_along_axis(x, index, src, axis, broadcast=False),
    indexing_one_hot=indexing_one_hot,
    masked_select=paddle.masked_select,
    nonzero=lambda x: [axis.flatten() for axis in paddle.nonzero(x, as_tuple=True)],
    stop_gradient=lambda x: x.detach(),
)
needs_kernels(
    take="gather",
    take_along_axis="take_along_axis",
    scatter="put_along_axis",
    indexing_one_hot="take_along_axis",
    masked_select="masked_select",
    nonzero="nonzero",
)
follows(
    "getitem",
    "setitem",
    integers="basic",
    source="paddle/base/variable_index.py applies all basic indices before the advanced ones",
)
if VERSION < (3, 0):
    unsupported(
        "take",
        "take_along_axis",
        when=lambda indices, **_: bool((indices.numpy() < 0).any()),
        reason="this version takes no negative index",
    )
