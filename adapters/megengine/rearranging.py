from typing import Any

import megengine.functional as F
import numpy as np

from .. import bind


def fold(x: Any, output_size: Any, kernel_size: Any, dilation: Any, padding: Any, stride: Any) -> Any:
    """MegEngine takes the blocks as (N, C, rows, columns, kernel height, kernel width)."""
    kernel = np.broadcast_to(kernel_size, 2)
    counts = (output_size + np.multiply(padding, 2) - (kernel - 1) * dilation - 1) // stride + 1
    blocks = x.reshape(x.shape[0], x.shape[1] // int(kernel.prod()), *kernel.tolist(), *counts.tolist())
    return F.sliding_window_transpose(
        blocks.transpose(0, 1, 4, 5, 2, 3), output_size, kernel_size, padding, stride, dilation
    )


bind(pixel_shuffle=F.pixel_shuffle, fold=fold)
