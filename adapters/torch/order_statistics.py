from typing import Any

import torch

from .. import HALVES, INTEGERS, bind, follows, overflows, unsupported


def _median(function: Any, x: Any, axis: Any, keepdims: bool) -> Any:
    if axis is None:
        return function(x).reshape([1] * x.ndim * keepdims)
    return function(x, axis if isinstance(axis, int) else axis[0], keepdims).values


def _quantile(function: Any, x: Any, q: Any, axis: Any, keepdims: bool, interpolation: str) -> Any:
    shares = torch.tensor(q, dtype=x.dtype) if isinstance(q, tuple) else q
    return function(
        x, shares, axis[0] if isinstance(axis, tuple) else axis, keepdims, interpolation=interpolation
    )


bind(
    median=lambda x, axis, keepdims, lower: _median(torch.median, x, axis, keepdims),
    nanmedian=lambda x, axis, keepdims, lower: _median(torch.nanmedian, x, axis, keepdims),
    quantile=lambda x, q, **options: _quantile(torch.quantile, x, q, **options),
    nanquantile=lambda x, q, **options: _quantile(torch.nanquantile, x, q, **options),
    kthvalue=lambda x, k, axis, keepdims: torch.kthvalue(x, k, axis, keepdims),
    mode=lambda x, axis, keepdims: torch.mode(x, axis, keepdims),
)
unsupported(
    "median",
    "nanmedian",
    "quantile",
    "nanquantile",
    when=lambda axis, **_: isinstance(axis, tuple) and len(axis) > 1,
    reason="PyTorch takes one axis",
)
unsupported(
    "quantile", "nanquantile", dtypes=[*HALVES, *INTEGERS], reason="PyTorch asks for float32 or float64"
)
unsupported(
    "quantile", "nanquantile", when=lambda x, **_: x.numel() == 0, reason="PyTorch checks that x is not empty"
)
follows("median", "nanmedian", even="lower", source="torch.median: the lower of the two medians is returned")
overflows(
    "quantile", "nanquantile", source="Numerical accuracy, Extremal values: intermediate results may overflow"
)
