from typing import Any

import paddle

from .. import HALVES, bind, follows, returns, unsupported
from . import VERSION
from ._kernels import needs_kernels


def _median(function: Any, x: Any, axis: Any, keepdims: bool, lower: bool) -> Any:
    if not lower:
        return function(x, axis, keepdims)
    result = function(x, axis, keepdims, mode="min")
    return result[0] if isinstance(axis, int) else result


def _quantile(function: Any, x: Any, q: Any, axis: Any, keepdims: bool, interpolation: str) -> Any:
    options = {} if interpolation == "linear" else dict(interpolation=interpolation)
    return function(x, q, list(axis) if isinstance(axis, tuple) else axis, keepdims, **options)


bind(
    median=lambda x, axis, keepdims, lower: _median(paddle.median, x, axis, keepdims, lower),
    nanmedian=lambda x, axis, keepdims, lower: _median(paddle.nanmedian, x, axis, keepdims, lower),
    quantile=lambda x, q, **options: _quantile(paddle.quantile, x, q, **options),
    nanquantile=lambda x, q, **options: _quantile(paddle.nanquantile, x, q, **options),
    kthvalue=lambda x, k, axis, keepdims: paddle.kthvalue(x, k, axis, keepdims),
    mode=lambda x, axis, keepdims: paddle.mode(x, axis, keepdims),
)
needs_kernels(median="median|topk", nanmedian="nanmedian", kthvalue="kthvalue", mode="mode")
unsupported("quantile", "nanquantile", dtypes=HALVES, reason="Paddle documents no half-precision input")
for dtype in ("int32", "int64"):
    returns(
        "quantile",
        "nanquantile",
        dtypes=[dtype],
        float32=dtype,
        source="A picked element keeps its dtype, as in NumPy",
    )
follows(
    "median",
    even="mean_in_float32",
    source="paddle.median: by default the mean of the two, which is float32 unless x is float64",
)
follows(
    "quantile", "nanquantile", halves="up", versions="<3.1", source="They call paddle.round, which rounds so"
)
if VERSION < (3, 0):
    unsupported("median", "nanmedian", when=lambda lower, **_: lower, reason="this version has no `mode`")
    unsupported(
        "quantile",
        "nanquantile",
        when=lambda interpolation, **_: interpolation != "linear",
        reason="this version has no `interpolation`",
    )
