import paddle

from .. import INTEGERS, bind, follows, unsupported
from . import VERSION
from ._kernels import needs_kernels
from ._real_kernels import needs_real_kernels

bind(
    sin=paddle.sin,
    cos=paddle.cos,
    tan=paddle.tan,
    asin=paddle.asin,
    acos=paddle.acos,
    atan=paddle.atan,
    atan2=paddle.atan2,
    hypot=paddle.hypot,
    deg2rad=paddle.deg2rad,
    rad2deg=paddle.rad2deg,
    sinh=paddle.sinh,
    cosh=paddle.cosh,
    asinh=paddle.asinh,
    acosh=paddle.acosh,
    atanh=paddle.atanh,
    sinc=lambda x: paddle.sinc(x),
)
needs_real_kernels("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "asinh", "acosh", "atanh")
needs_kernels(atan2="atan2", hypot="pow add", deg2rad="scale", rad2deg="scale", sinc="sin")
follows("atan2", integers="float64", source="The Returns section in the docstring of paddle.atan2")
unsupported(
    "deg2rad", "rad2deg", dtypes=["int8", "int16", "uint8"], reason="the docstring lists only int32 and int64"
)
if VERSION < (3, 0):
    unsupported("sinc", reason="it was added in 3.0")
    unsupported("hypot", dtypes=INTEGERS, reason="paddle.sqrt takes no integers")
