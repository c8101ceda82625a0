import paddle

from .. import HALVES, INTEGERS, bind, follows, unsupported
from ._kernels import needs_kernels

bind(
    nansum=lambda x, axis, keepdims: paddle.nansum(x, axis, keepdim=keepdims),
    nanmean=lambda x, axis, keepdims: paddle.nanmean(x, axis, keepdims),
    cov=lambda x, fweights, aweights, correction: paddle.linalg.cov(
        x, ddof=correction == 1, fweights=fweights, aweights=aweights
    ),
    corrcoef=lambda x: paddle.linalg.corrcoef(x),
)
needs_kernels(nansum="isnan where sum", nanmean="isnan where sum divide")
unsupported("cov", "corrcoef", dtypes=[*HALVES, *INTEGERS], reason="Paddle checks for float32 or float64")
unsupported(
    "cov", when=lambda correction, **_: correction not in (0, 1), reason="Paddle's `ddof` is a boolean"
)
follows("nansum", integers="int32_widened", source="paddle.nansum ends in paddle.sum, which widens int32")
