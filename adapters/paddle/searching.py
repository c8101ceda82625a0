from typing import Any

import paddle

from .. import bind, follows, unsupported
from . import VERSION
from ._kernels import needs_kernels


def searchsorted(x1: Any, x2: Any, side: str, sorter: Any) -> Any:
    return paddle.searchsorted(
        x1, x2, right=side == "right", **({} if sorter is None else dict(sorter=sorter))
    )


bind(
    searchsorted=searchsorted,
    unique=lambda x, axis, return_inverse, return_counts: paddle.unique(
        x, False, return_inverse, return_counts, axis
    ),
    unique_consecutive=lambda x, axis, return_inverse, return_counts: paddle.unique_consecutive(
        x, return_inverse, return_counts, axis
    ),
    isin=lambda x1, x2, invert, assume_unique: paddle.isin(x1, x2, assume_unique, invert),
)
needs_kernels(
    searchsorted="searchsorted",
    unique="unique",
    unique_consecutive="unique_consecutive",
    isin="argsort searchsorted",
)
follows(
    "searchsorted",
    infinity="last",
    source="paddle.searchsorted: for nan or inf, return the size of the innermost dimension",
)
follows(
    "unique",
    "unique_consecutive",
    inverse="flat",
    source="paddle.unique and paddle.unique_consecutive: without an axis, the input will be flattened",
)
follows(
    "unique", order="swapped", source="paddle.unique names no order for slices, and its kernel swaps the axes"
)
if VERSION < (3, 2):
    unsupported(
        "searchsorted", when=lambda sorter, **_: sorter is not None, reason="this version has no `sorter`"
    )
if VERSION < (3, 0):
    unsupported("isin", reason="this version has no such function")
