import chainer.functions as F

from .. import bind, unsupported
from ._checks import floats_only

bind(
    max=F.max,
    min=F.min,
    amax=F.max,
    amin=F.min,
    argmax=lambda x, axis, keepdims: F.argmax(x, axis),
    argmin=lambda x, axis, keepdims: F.argmin(x, axis),
    sum=F.sum,
    cumulative_sum=F.cumsum,
    prod=F.prod,
    mean=F.mean,
)
floats_only("max", "min", "amax", "amin", "argmax", "argmin", "sum", "cumulative_sum", "prod", "mean")
unsupported(
    "argmax", "argmin", when=lambda keepdims, **_: keepdims, reason="F.argmax and F.argmin have no keepdims"
)
unsupported("cumulative_sum", when=lambda x, **_: x.ndim == 0, reason="F.cumsum checks that x has the axis")
