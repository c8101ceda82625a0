import paddle
import paddle.nn.functional as F

from .. import bind, unsupported
from ._kernels import needs_kernels

bind(
    pairwise_distance=lambda x1, x2, p, eps, keepdims: F.pairwise_distance(x1, x2, p, eps, keepdims),
    dist=paddle.dist,
    cdist=paddle.cdist,
    pdist=lambda x, p: paddle.pdist(x, p),
)
needs_kernels(
    pairwise_distance="subtract p_norm", dist="dist", cdist="subtract p_norm", pdist="subtract p_norm"
)
if not hasattr(paddle, "pdist"):
    unsupported("pdist", reason="this version has no paddle.pdist")
