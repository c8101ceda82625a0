"""MegEngine spells these as assignments to an index."""

from typing import Any

from .. import bind, unsupported
from .indexing import setitem


def _assign_along(x: Any, axis: int, part: Any, value: Any) -> Any:
    key: list[Any] = [slice(None)] * x.ndim
    key[axis] = part
    return setitem(x, tuple(key), value)


bind(
    index_fill=lambda x, index, value, axis: _assign_along(x, axis, index, value),
    masked_fill=lambda x, mask, value: setitem(x, mask, value),
    select_scatter=lambda x, src, axis, index: _assign_along(x, axis, index, src),
    slice_scatter=lambda x, src, axis, start, stop, step: _assign_along(
        x, axis, slice(start, stop, step), src
    ),
)
unsupported(
    "masked_fill",
    when=lambda x, mask, **_: x.shape != mask.shape,
    reason="a mask in an index does not broadcast",
)
