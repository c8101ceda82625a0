import chainer.functions as F

from .. import bind, unsupported
from ._checks import floats_only

bind(logsumexp=lambda x, axis, keepdims: F.logsumexp(x, axis), cumulative_prod=F.cumprod)
floats_only("cumulative_prod")
unsupported("logsumexp", when=lambda keepdims, **_: keepdims, reason="F.logsumexp has no keepdims")
