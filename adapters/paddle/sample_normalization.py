import paddle.nn.functional as F

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

# Paddle's LayerNorm keeps its weight and bias flat.
bind(
    layer_norm=lambda x, weight, bias, normalized_shape, eps: F.layer_norm(
        x, normalized_shape, *(p if p is None or p.ndim == 1 else p.flatten() for p in (weight, bias)), eps
    ),
    instance_norm=lambda x, weight, bias, eps: F.instance_norm(x, weight=weight, bias=bias, eps=eps),
    local_response_norm=lambda x, **options: F.local_response_norm(
        x, **options, data_format={3: "NCL", 5: "NCDHW"}.get(x.ndim, "NCHW")
    ),
)
needs_kernels(
    layer_norm="layer_norm", instance_norm="instance_norm", local_response_norm="multiply pool2d pool3d pow"
)
if VERSION >= (3, 0):
    bind(group_norm=lambda x, weight, bias, num_groups, eps: F.group_norm(x, num_groups, eps, weight, bias))
    needs_kernels(group_norm="group_norm")
unsupported("rms_norm", reason="Paddle's rms_norm has only a CUDA kernel")
unsupported(
    "layer_norm", when=lambda eps, **_: eps > 1e-3, reason="layer_norm checks that epsilon is at most 0.001"
)
