import paddle.nn.functional as F

from .. import bind
from ._kernels import needs_kernels

bind(
    adaptive_avg_pool1d=F.adaptive_avg_pool1d,
    adaptive_avg_pool2d=F.adaptive_avg_pool2d,
    adaptive_avg_pool3d=F.adaptive_avg_pool3d,
    adaptive_max_pool1d=F.adaptive_max_pool1d,
    adaptive_max_pool2d=F.adaptive_max_pool2d,
    adaptive_max_pool3d=F.adaptive_max_pool3d,
)
needs_kernels(
    adaptive_avg_pool1d="pool2d",
    adaptive_avg_pool2d="pool2d",
    adaptive_avg_pool3d="pool3d",
    adaptive_max_pool1d="max_pool2d_with_index",
    adaptive_max_pool2d="max_pool2d_with_index",
    adaptive_max_pool3d="max_pool3d_with_index",
)
