import paddle

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    positive=lambda x: paddle.positive(x),
    heaviside=paddle.heaviside,
    fmax=paddle.fmax,
    fmin=paddle.fmin,
    gcd=paddle.gcd,
    lcm=paddle.lcm,
    lerp=paddle.lerp,
)
needs_kernels(heaviside="heaviside", fmax="fmax", fmin="fmin", lerp="lerp")
unsupported(
    "gcd", "lcm", dtypes=["int8", "int16", "uint8"], reason="the docstring lists only int32 and int64"
)
if VERSION < (3, 0):
    unsupported("positive", reason="it was added in 3.0")
