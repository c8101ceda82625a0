import paddle
import paddle.nn.functional as F

from .. import bind
from ._kernels import needs_kernels

bind(
    pairwise_distance=lambda x1, x2, p, eps, keepdims: F.pairwise_distance(x1, x2, p, eps, keepdims),
    dist=paddle.dist,
    cdist=paddle.cdist,
    pdist=paddle.pdist,
)
needs_kernels(
    pairwise_distance="subtract p_norm", dist="dist", cdist="subtract p_norm", pdist="subtract p_norm"
)
