import torch

from .. import bind

bind(
    roll=lambda x, shift, axis: torch.roll(x, shift, () if axis is None else axis),
    rot90=lambda x, k, axes: torch.rot90(x, k, axes),
    repeat=lambda x, repeats, axis: torch.repeat_interleave(x, repeats, axis),
    moveaxis=lambda x, source, destination: torch.moveaxis(x, source, destination),
    swapaxes=lambda x, axis1, axis2: torch.swapaxes(x, axis1, axis2),
    unflatten=lambda x, axis, sizes: torch.unflatten(x, axis, sizes),
    unstack=lambda x, axis: torch.unbind(x, axis),
    tensor_split=lambda x, indices_or_sections, axis: torch.tensor_split(x, indices_or_sections, axis),
    cartesian_prod=lambda arrays: torch.cartesian_prod(*arrays),
)
