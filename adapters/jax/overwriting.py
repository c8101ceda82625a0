from typing import Any

from .. import bind
from ._rules import defines_any_index


def along(x: Any, axis: int, key: Any) -> Any:
    return x.at[(*[slice(None)] * range(x.ndim)[axis], key)]


bind(
    index_fill=lambda x, index, value, axis: along(x, axis, index).set(value),
    select_scatter=lambda x, src, axis, index: along(x, axis, index).set(src),
    slice_scatter=lambda x, src, axis, start, stop, step: along(x, axis, slice(start, stop, step)).set(src),
)
defines_any_index("index_fill", "select_scatter")
