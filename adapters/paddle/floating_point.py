import paddle

from .. import HALVES, INTEGERS, bind, follows, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    sign=paddle.sign,
    trunc=paddle.trunc,
    frac=paddle.frac,
    ldexp=paddle.ldexp,
    frexp=paddle.frexp,
    isinf=paddle.isinf,
    isfinite=paddle.isfinite,
    isclose=paddle.isclose,
    copysign=lambda x1, x2: paddle.copysign(x1, x2),
    signbit=lambda x: paddle.signbit(x),
    nextafter=lambda x1, x2, dtype: paddle.nextafter(x1, x2),
    nan_to_num=lambda x, nan, posinf, neginf, dtype: paddle.nan_to_num(x, nan, posinf, neginf),
)
needs_kernels(
    sign="sign",
    trunc="trunc",
    frac="trunc subtract",
    nextafter="nextafter",
    isinf="isinf",
    isfinite="isfinite",
    isclose="isclose",
    signbit="sign",
)
follows("frexp", exponent="real", source="The Returns section in the docstring of paddle.frexp")
unsupported("ldexp", "frexp", dtypes=HALVES, reason="the docstring lists no half-precision dtype")
unsupported("nan_to_num", dtypes=(*HALVES, *INTEGERS), reason="it takes only float32 and float64")
unsupported("copysign", dtypes=INTEGERS, reason="paddle.copysign keeps the integer dtype")
unsupported(
    "isclose",
    when=lambda x1, x2, **_: paddle.is_tensor(x1) and x1.shape != x2.shape,
    reason="the operands must have the same shape",
)
if VERSION < (3, 0):
    unsupported("copysign", "signbit", reason="it was added in 3.0")
