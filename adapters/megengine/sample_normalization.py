import megengine.functional as F

from .. import HALVES, bind, follows, unsupported

bind(
    layer_norm=lambda x, weight, bias, normalized_shape, eps: F.nn.layer_norm(
        x, normalized_shape, weight is not None, weight, bias, eps
    ),
    group_norm=lambda x, weight, bias, num_groups, eps: F.nn.group_norm(
        x, num_groups, weight is not None, weight, bias, eps
    ),
    instance_norm=lambda x, weight, bias, eps: F.nn.instance_norm(x, weight is not None, weight, bias, eps),
    local_response_norm=lambda x, size, **options: F.nn.local_response_norm(x, size, **options),
)
unsupported(
    "layer_norm",
    "group_norm",
    "instance_norm",
    when=lambda weight, bias, **_: (weight is None) != (bias is None),
    reason="affine=True needs both a weight and a bias",
)
follows(
    "local_response_norm",
    squares="sum",
    source="it has AlexNet's parameters and defaults (k=2, n=5), and AlexNet does not divide by n",
)
unsupported(
    "group_norm",
    "instance_norm",
    when=lambda x, **_: x.ndim != 4,
    reason="the layers document NCHW input alone",
)
unsupported(
    "layer_norm",
    "group_norm",
    "instance_norm",
    when=lambda x, weight, **_: weight is not None and weight.dtype != x.dtype,
    reason="the kernels take parameters in the input's dtype",
)
unsupported("local_response_norm", dtypes=HALVES, reason="the LRN kernel takes only float32")
unsupported("local_response_norm", when=lambda size, **_: size % 2 == 0, reason="the window must be odd")
