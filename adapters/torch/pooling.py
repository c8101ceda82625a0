import torch.nn.functional as F

from .. import HALVES, bind, overflows, unsupported

bind(
    avg_pool1d=lambda x, kernel_size, stride, **options: F.avg_pool1d(
        x, kernel_size, kernel_size if stride is None else stride, **options
    ),
    avg_pool2d=lambda x, kernel_size, stride, **options: F.avg_pool2d(
        x, kernel_size, kernel_size if stride is None else stride, **options
    ),
    avg_pool3d=lambda x, kernel_size, stride, **options: F.avg_pool3d(
        x, kernel_size, kernel_size if stride is None else stride, **options
    ),
    max_pool1d=F.max_pool1d,
    max_pool2d=F.max_pool2d,
    max_pool3d=F.max_pool3d,
)
unsupported("avg_pool3d", dtypes=HALVES, reason="avg_pool3d has no half-precision CPU kernel")
overflows(
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
