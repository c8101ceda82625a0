import paddle

from .. import bind
from ._real_kernels import needs_real_kernels

bind(
    erf=paddle.erf,
    erfinv=paddle.erfinv,
    i0=paddle.i0,
    i0e=paddle.i0e,
    i1=paddle.i1,
    i1e=paddle.i1e,
)
needs_real_kernels("erf", "erfinv", "i0", "i0e", "i1", "i1e")
