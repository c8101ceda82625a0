import paddle

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    roll=lambda x, shift, axis: paddle.roll(x, shift, axis),
    rot90=lambda x, k, axes: paddle.rot90(x, k, axes),
    repeat=lambda x, repeats, axis: paddle.repeat_interleave(x, repeats, axis),
    moveaxis=lambda x, source, destination: paddle.moveaxis(x, source, destination),
    swapaxes=lambda x, axis1, axis2: paddle.swapaxes(x, axis1, axis2),
    unflatten=lambda x, axis, sizes: paddle.unflatten(x, axis, sizes),
    unstack=lambda x, axis: paddle.unstack(x, axis),
    tensor_split=lambda x, indices_or_sections, axis: paddle.tensor_split(x, indices_or_sections, axis),
    cartesian_prod=lambda arrays: paddle.cartesian_prod(arrays),
)
needs_kernels(
    roll="roll",
    rot90="flip",
    repeat="repeat_interleave",
    moveaxis="transpose",
    swapaxes="transpose",
    unstack="unstack",
    tensor_split="split slice",
    cartesian_prod="meshgrid stack",
)
unsupported(
    "rot90", dtypes=["bfloat16", "int8", "int16", "uint8"], reason="paddle.rot90 checks for other dtypes"
)
if VERSION < (3, 2):
    unsupported("swapaxes", reason="this version has no such function")
if VERSION < (3, 0):
    unsupported("cartesian_prod", "tensor_split", reason="this version has no such function")
