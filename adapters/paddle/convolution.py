import numpy as np
import paddle.nn.functional as F

from .. import bind, unsupported
from ._kernels import needs_kernels

bind(
    conv1d=F.conv1d,
    conv2d=F.conv2d,
    conv3d=F.conv3d,
    conv_transpose1d=F.conv1d_transpose,
    conv_transpose2d=F.conv2d_transpose,
    conv_transpose3d=F.conv3d_transpose,
)
needs_kernels(
    conv1d="conv2d",
    conv2d="conv2d",
    conv3d="conv3d",
    conv_transpose1d="conv2d_transpose",
    conv_transpose2d="conv2d_transpose",
    conv_transpose3d="conv3d_transpose",
)
unsupported(
    "conv_transpose1d",
    when=lambda output_padding, stride, **_: np.greater(output_padding, stride).any(),
    reason="output_padding must not exceed the stride, whatever the dilation",
)
