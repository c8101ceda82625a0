import megengine.functional as F
import numpy as np

from .. import bind, unsupported

# Grouped filters have an axis for the group, and a bias has the rank of the result.
bind(
    conv1d=lambda x, weight, bias, groups, **options: F.conv1d(
        x,
        weight if groups == 1 else weight.reshape(groups, -1, *weight.shape[1:]),
        None if bias is None else bias.reshape(1, -1, 1),
        groups=groups,
        **{name: np.ravel(value).item() for name, value in options.items()},
    ),
    conv2d=lambda x, weight, bias, groups, **options: F.conv2d(
        x,
        weight if groups == 1 else weight.reshape(groups, -1, *weight.shape[1:]),
        None if bias is None else bias.reshape(1, -1, 1, 1),
        groups=groups,
        **options,
    ),
    conv3d=lambda x, weight, bias, groups, **options: F.conv3d(
        x,
        weight if groups == 1 else weight.reshape(groups, -1, *weight.shape[1:]),
        None if bias is None else bias.reshape(1, -1, 1, 1, 1),
        groups=groups,
        **options,
    ),
    conv_transpose2d=lambda x, weight, bias, groups, **options: F.conv_transpose2d(
        x,
        weight if groups == 1 else weight.reshape(groups, -1, *weight.shape[1:]),
        None if bias is None else bias.reshape(1, -1, 1, 1),
        groups=groups,
        **options,
    ),
    conv_transpose3d=lambda x, weight, bias, groups, **options: F.conv_transpose3d(
        x,
        weight if groups == 1 else weight.reshape(groups, -1, *weight.shape[1:]),
        None if bias is None else bias.reshape(1, -1, 1, 1, 1),
        groups=groups,
        **options,
    ),
    # The filters are (groups, rows, columns, channels, height, width, outputs).
    local_conv2d=lambda x, weight, **geometry: F.local_conv2d(
        x, F.expand_dims(weight.transpose(1, 2, 3, 4, 5, 0), 0), **geometry
    ),
)
unsupported(
    "conv1d",
    "conv2d",
    "conv3d",
    when=lambda padding, **_: padding == "same",
    reason="convolution takes padding in pixels",
)
unsupported(
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_transpose2d",
    "conv_transpose3d",
    "local_conv2d",
    dtypes=["bfloat16"],
    reason="convolution has no bfloat16 kernel",
)
unsupported(
    "conv_transpose2d",
    "conv_transpose3d",
    when=lambda output_padding, stride, **_: np.greater_equal(output_padding, stride).any(),
    reason="output_padding must be below the stride, whatever the dilation",
)
