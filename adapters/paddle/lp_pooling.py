import paddle.nn.functional as F

from .. import bind, follows
from . import VERSION
from ._kernels import needs_kernels

if VERSION >= (3, 0):
    bind(lp_pool1d=F.lp_pool1d, lp_pool2d=F.lp_pool2d)
    needs_kernels(lp_pool1d="lp_pool2d", lp_pool2d="lp_pool2d")
follows(
    "lp_pool1d",
    "lp_pool2d",
    at_infinity="maximum",
    source="the lp_pool2d kernel runs max pooling when norm_type is infinite",
)
