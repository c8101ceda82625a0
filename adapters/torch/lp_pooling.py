import numpy as np
import torch.nn.functional as F

from .. import HALVES, bind, overflows, unsupported
from . import VERSION

bind(
    lp_pool1d=lambda x, kernel_size, **options: F.lp_pool1d(
        x, kernel_size=np.ravel(kernel_size).item(), **options
    ),
    lp_pool2d=F.lp_pool2d,
)
if VERSION >= (2, 3):
    bind(lp_pool3d=F.lp_pool3d)
unsupported("lp_pool3d", dtypes=HALVES, reason="it runs avg_pool3d, which has no half-precision CPU kernel")
overflows(
    "lp_pool1d",
    "lp_pool2d",
    "lp_pool3d",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
