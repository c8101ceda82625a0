import paddle

from .. import bind
from ._kernels import needs_kernels
from ._real_kernels import needs_real_kernels

bind(
    expm1=paddle.expm1,
    log2=paddle.log2,
    log10=paddle.log10,
    logaddexp=paddle.logaddexp,
    rsqrt=paddle.rsqrt,
    reciprocal=paddle.reciprocal,
    logit=paddle.logit,
)
needs_real_kernels("rsqrt", "reciprocal", "logit")
needs_kernels(expm1="expm1", log2="log2", log10="log10", logaddexp="subtract abs exp log1p maximum")
