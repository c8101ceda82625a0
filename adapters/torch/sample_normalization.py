import numpy as np
import torch.nn.functional as F

from .. import bind, overflows, unsupported
from . import VERSION

bind(
    layer_norm=lambda x, weight, bias, normalized_shape, eps: F.layer_norm(
        x, np.ravel(normalized_shape).tolist(), weight, bias, eps
    ),
    rms_norm=lambda x, weight, normalized_shape, eps: F.rms_norm(
        x, np.ravel(normalized_shape).tolist(), weight, eps
    ),
    group_norm=lambda x, weight, bias, num_groups, eps: F.group_norm(x, num_groups, weight, bias, eps),
    instance_norm=lambda x, weight, bias, eps: F.instance_norm(x, weight=weight, bias=bias, eps=eps),
    local_response_norm=F.local_response_norm,
)
if VERSION < (2, 4):
    unsupported("rms_norm", reason="there is no F.rms_norm")
unsupported(
    "group_norm",
    when=lambda x, num_groups, **_: x.numel() == num_groups,
    reason="F.group_norm refuses a batch with one value per group",
)
unsupported(
    "instance_norm",
    when=lambda x, **_: x.shape[2:].numel() == 1,
    reason="F.instance_norm refuses images of one pixel",
)
unsupported(
    "local_response_norm",
    dtypes=["float16", "bfloat16"],
    when=lambda x, **_: x.ndim > 3,
    reason="it runs avg_pool3d, which has no half-precision CPU kernel",
)
overflows(
    "layer_norm",
    "rms_norm",
    "group_norm",
    "instance_norm",
    "local_response_norm",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
