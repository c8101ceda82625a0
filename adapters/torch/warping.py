import torch.nn.functional as F
import torchvision

from .. import bind, overflows, unsupported

bind(
    grid_sample=F.grid_sample,
    affine_grid=F.affine_grid,
    deform_conv2d=lambda x, offset, weight, bias, mask, **geometry: torchvision.ops.deform_conv2d(
        x, offset, weight, bias, mask=mask, **geometry
    ),
)
unsupported("deform_conv2d", dtypes=["bfloat16"], reason="deform_conv2d has no bfloat16 kernel")
overflows(
    "grid_sample",
    "affine_grid",
    "deform_conv2d",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
