import math
from typing import Any

import megengine.functional as F
import megengine.module as M

from .. import HALVES, bind, unsupported


def batch_norm(x: Any, *vectors: Any, training: bool, frozen: bool, eps: float) -> Any:
    # MegEngine's own layers reshape other ranks to four axes in this way.
    images = x if x.ndim == 4 else x.reshape(*x.shape[:2], math.prod(x.shape[2:]), 1)
    mean, var, weight, bias = (None if v is None else v.reshape(1, -1, 1, 1) for v in vectors)
    if frozen:
        layer = M.BatchNorm2d(x.shape[1], eps, freeze=True)
        layer.running_mean, layer.running_var, layer.weight, layer.bias = mean, var, weight, bias
        return layer(images).reshape(x.shape)
    return F.batch_norm(images, mean, var, weight, bias, training=training, eps=eps).reshape(x.shape)


bind(batch_norm=batch_norm)
unsupported(
    "batch_norm",
    when=lambda frozen, weight, bias, **_: frozen and not (weight is None and bias is None),
    aspect="gradient",
    reason="freeze=True also detaches the weight and the bias",
)
unsupported(
    "batch_norm",
    dtypes=HALVES,
    when=lambda x, weight, bias, **args: (
        any(getattr(value, "dtype", x.dtype) != x.dtype for value in (weight, bias, *args.values()))
        and (x.dtype != "float16" or weight is None or bias is None)
    ),
    reason="the only kernel that mixes dtypes takes float16 input with a float32 weight and bias",
)
unsupported(
    "batch_norm",
    modes=["saved"],
    when=lambda training, frozen, **_: training and not frozen,
    reason="a model is saved for inference, which uses the running statistics",
)
