import paddle.nn.functional as F

from .. import bind, unsupported
from ._kernels import needs_kernels

bind(
    avg_pool1d=lambda x, count_include_pad, **options: F.avg_pool1d(
        x, exclusive=not count_include_pad, **options
    ),
    avg_pool2d=lambda x, count_include_pad, **options: F.avg_pool2d(
        x, exclusive=not count_include_pad, **options
    ),
    avg_pool3d=lambda x, count_include_pad, **options: F.avg_pool3d(
        x, exclusive=not count_include_pad, **options
    ),
    max_pool1d=lambda x, dilation, **options: F.max_pool1d(x, **options),
    max_pool2d=lambda x, dilation, **options: F.max_pool2d(x, **options),
    max_pool3d=lambda x, dilation, **options: F.max_pool3d(x, **options),
)
needs_kernels(
    avg_pool1d="pool2d",
    avg_pool2d="pool2d",
    avg_pool3d="pool3d",
    max_pool1d="pool2d",
    max_pool2d="pool2d",
    max_pool3d="pool3d",
)
unsupported(
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    when=lambda dilation, **_: dilation != 1,
    reason="max pooling has no dilation",
)
