import paddle

from .. import INTEGERS, bind, follows, returns, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    einsum=lambda equation, operands: paddle.einsum(equation, *operands),
    tensordot=lambda x1, x2, axes: paddle.tensordot(x1, x2, axes),
    inner=lambda x1, x2: paddle.inner(x1, x2),
    outer=lambda x1, x2: paddle.outer(x1, x2),
    vecdot=lambda x1, x2, axis: paddle.linalg.vecdot(x1, x2, axis),
    cross=lambda x1, x2, axis: paddle.cross(x1, x2, axis),
    kron=lambda x1, x2: paddle.kron(x1, x2),
    trace=lambda x, offset, axis1, axis2: paddle.trace(x, offset, axis1, axis2),
    mv=lambda x1, x2: paddle.mv(x1, x2),
    bmm=lambda x1, x2: paddle.bmm(x1, x2),
    baddbmm=lambda x, batch1, batch2, beta, alpha: paddle.baddbmm(x, batch1, batch2, beta, alpha),
    multi_dot=lambda arrays: paddle.linalg.multi_dot(arrays),
    vander=lambda x, n, increasing: paddle.vander(x, n, increasing),
)
needs_kernels(
    einsum="einsum",
    tensordot="matmul",
    inner="matmul",
    outer="multiply" if VERSION > (3, 0) else "matmul",
    vecdot="conj multiply",
    cross="cross",
    kron="kron",
    trace="trace",
    mv="mv",
    bmm="bmm",
    baddbmm="bmm",
    multi_dot="multi_dot",
    vander="cumprod",
)
if not hasattr(paddle, "baddbmm"):
    unsupported("baddbmm", reason="this version has no paddle.baddbmm")
if not hasattr(paddle.linalg, "vecdot"):
    unsupported("vecdot", reason="this version has no paddle.linalg.vecdot")
unsupported("tensordot", dtypes=INTEGERS, reason="paddle.tensordot takes floating-point tensors")
unsupported(
    "cross", when=lambda x1, x2, **_: x1.shape != x2.shape, reason="paddle.cross asks for equal shapes"
)
unsupported(
    "baddbmm", when=lambda x, **_: x.ndim < 2, reason="paddle.baddbmm asks for an input of 2 or 3 axes"
)
follows("trace", integers="kept", source="paddle.trace: the output data type is the same as the input's")
follows("vander", integers="kept", source="paddle.vander allocates its result with the input's dtype")
returns("vecdot", int32="int64", source="it ends in paddle.sum, whose docs give int64 for int32")
