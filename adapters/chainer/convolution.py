from typing import Any

import chainer.functions as F
import numpy as np

from .. import bind, unsupported


def conv_transpose2d(
    x: Any, weight: Any, bias: Any, stride: Any, padding: Any, output_padding: Any, dilation: Any, groups: int
) -> Any:
    """Chainer takes the size of the result in place of `output_padding`."""
    spread = np.subtract(x.shape[2:], 1) * stride + np.subtract(weight.shape[2:], 1) * dilation + 1
    size = (spread - np.multiply(padding, 2) + output_padding).tolist() if np.any(output_padding) else None
    return F.deconvolution_2d(x, weight, bias, stride, padding, size, dilate=dilation, groups=groups)


bind(
    conv2d=lambda x, weight, bias, stride, padding, dilation, groups: F.convolution_2d(
        x, weight, bias, stride, padding, dilate=dilation, groups=groups
    ),
    conv_transpose2d=conv_transpose2d,
    local_conv2d=lambda x, weight, stride, padding: F.local_convolution_2d(x, weight, stride=stride),
)
unsupported(
    "local_conv2d", when=lambda padding, **_: np.any(padding), reason="local_convolution_2d has no padding"
)
unsupported(
    "conv2d", when=lambda padding, **_: isinstance(padding, str), reason="Chainer takes padding in pixels"
)
unsupported(
    "conv_transpose2d",
    when=lambda output_padding, stride, **_: np.greater_equal(output_padding, stride).any(),
    reason="outsize must convolve back to the size of the input",
)
