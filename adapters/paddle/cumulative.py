import paddle

from .. import bind, follows, unsupported
from ._kernels import needs_kernels

bind(
    logsumexp=lambda x, axis, keepdims: paddle.logsumexp(x, axis, keepdims),
    logcumsumexp=lambda x, axis: paddle.logcumsumexp(x, axis),
    cumulative_prod=lambda x, axis: paddle.cumprod(x, axis),
    cummax=lambda x, axis: paddle.cummax(x, axis),
    cummin=lambda x, axis: paddle.cummin(x, axis),
)
needs_kernels(
    logsumexp="logsumexp",
    logcumsumexp="logcumsumexp",
    cumulative_prod="cumprod",
    cummax="cummax",
    cummin="cummin",
)
unsupported("logsumexp", when=lambda x, **_: x.ndim > 4, reason="Paddle documents at most four axes")
follows("cumulative_prod", integers="kept", source="paddle.cumprod: `dtype` is for preventing overflows")
