import paddle

from .. import HALVES, bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    det=lambda x: paddle.linalg.det(x),
    slogdet=lambda x: tuple(paddle.linalg.slogdet(x).unbind()),
    matrix_power=lambda x, n: paddle.linalg.matrix_power(x, n),
    matrix_exp=lambda x: paddle.linalg.matrix_exp(x),
    matrix_norm=lambda x, ord, axis, keepdims: paddle.linalg.matrix_norm(x, ord, list(axis), keepdims),
    cond=lambda x, p: paddle.linalg.cond(x, p),
    matrix_rank=lambda x, atol, rtol, hermitian: (
        paddle.linalg.matrix_rank(x, atol, hermitian)
        if rtol is None
        else paddle.linalg.matrix_rank(x, hermitian=hermitian, atol=atol, rtol=rtol)
    ),
)
needs_kernels(matrix_power="matrix_power")
unsupported(
    "matrix_norm", dtypes=HALVES, reason="Paddle registers no CPU kernel for these norms in this dtype"
)
for name in ("matrix_exp", "matrix_norm"):
    if not hasattr(paddle.linalg, name):
        unsupported(name, reason=f"this version has no paddle.linalg.{name}")
if VERSION < (3, 0):
    unsupported("matrix_rank", when=lambda rtol, **_: rtol is not None, reason="this version has no rtol")
