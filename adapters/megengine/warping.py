from typing import Any

import megengine.functional as F

from .. import HALVES, bind, unsupported


def deform_conv2d(x: Any, offset: Any, weight: Any, bias: Any, mask: Any, **geometry: Any) -> Any:
    groups = x.shape[1] // weight.shape[1]
    return F.deformable_conv2d(
        x,
        weight if groups == 1 else weight.reshape(groups, -1, *weight.shape[1:]),
        offset,
        F.ones((offset.shape[0], offset.shape[1] // 2, *offset.shape[2:])) if mask is None else mask,
        None if bias is None else bias.reshape(1, -1, 1, 1),
        groups=groups,
        **geometry,
    )


bind(deform_conv2d=deform_conv2d)
unsupported("deform_conv2d", dtypes=HALVES, reason="deformable_conv2d checks for float32")
unsupported(
    "deform_conv2d",
    when=lambda offset, weight, **_: (
        weight.shape[0] % (offset.shape[1] // (2 * weight.shape[2] * weight.shape[3])) > 0
    ),
    reason="the offset groups must divide the output channels",
)
