import paddle
import paddle.nn.functional as F

from .. import bind, unsupported
from ._kernels import needs_kernels

bind(
    grid_sample=F.grid_sample,
    affine_grid=lambda theta, size, align_corners: F.affine_grid(theta, list(size), align_corners),
    deform_conv2d=lambda x, offset, weight, bias, mask, **geometry: paddle.vision.ops.deform_conv2d(
        x,
        offset,
        weight,
        bias,
        deformable_groups=offset.shape[1] // (2 * weight.shape[2] * weight.shape[3]),
        groups=x.shape[1] // weight.shape[1],
        mask=mask,
        **geometry,
    ),
)
needs_kernels(grid_sample="grid_sample", affine_grid="affine_grid", deform_conv2d="deformable_conv")
unsupported(
    "grid_sample", when=lambda mode, **_: mode == "bicubic", reason="F.grid_sample has no bicubic mode"
)
unsupported(
    "deform_conv2d",
    when=lambda offset, weight, **_: (
        weight.shape[0] % (offset.shape[1] // (2 * weight.shape[2] * weight.shape[3])) > 0
    ),
    reason="deformable_groups must divide the output channels",
)
