from collections.abc import Callable
from functools import partial
from typing import Any

import megengine.functional as F

from .. import bind, follows, unsupported


def _reduce(function: Callable[..., Any], x: Any, axis: Any, keepdims: bool) -> Any:
    """MegEngine keeps the reduced axes only if they are listed."""
    if axis is None and keepdims:
        return function(x, axis=tuple(range(x.ndim)), keepdims=True) if x.ndim else function(x)
    return function(x, axis=axis, keepdims=keepdims)


def _vector_norm(x: Any, axis: Any, keepdims: bool, ord: float) -> Any:
    if axis is None and not (keepdims and x.ndim):
        return F.norm(F.flatten(x), ord)
    return _reduce(partial(F.norm, ord=ord), x, axis, keepdims)


bind(
    max=lambda x, axis, keepdims: _reduce(F.max, x, axis, keepdims),
    min=lambda x, axis, keepdims: _reduce(F.min, x, axis, keepdims),
    amax=lambda x, axis, keepdims: _reduce(F.max, x, axis, keepdims),
    amin=lambda x, axis, keepdims: _reduce(F.min, x, axis, keepdims),
    argmax=F.argmax,
    argmin=F.argmin,
    sum=lambda x, axis, keepdims: _reduce(F.sum, x, axis, keepdims),
    cumulative_sum=F.cumsum,
    prod=lambda x, axis, keepdims: _reduce(F.prod, x, axis, keepdims),
    mean=lambda x, axis, keepdims: _reduce(F.mean, x, axis, keepdims),
    var=lambda x, axis, correction, keepdims: _reduce(F.var, x, axis, keepdims),
    std=lambda x, axis, correction, keepdims: _reduce(F.std, x, axis, keepdims),
    vector_norm=_vector_norm,
)
unsupported("any", "all", reason="MegEngine has no logical reductions")
unsupported("var", "std", when=lambda correction, **_: correction != 0, reason="MegEngine has no correction")
unsupported(
    "argmax",
    "argmin",
    when=lambda axis, keepdims, **_: axis is None and keepdims,
    reason="MegEngine refuses keepdims without an axis",
)
unsupported("cumulative_sum", dtypes=["bool"], reason="F.cumsum asks for a numeric dtype")
follows("sum", "prod", "cumulative_sum", integers="kept", source="F.sum: 128 int8 ones sum to -128, as int8")
follows("mean", "var", "std", halves="float32", source="F.mean promotes every dtype to float32")
follows("cumulative_sum", scalar="vector", source="F.cumsum names no rule, and does as numpy.cumsum does")
