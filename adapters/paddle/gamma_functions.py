import paddle

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels
from ._real_kernels import needs_real_kernels

bind(
    lgamma=paddle.lgamma,
    digamma=paddle.digamma,
    polygamma=paddle.polygamma,
    gammainc=lambda x1, x2: paddle.gammainc(x1, x2),
    gammaincc=lambda x1, x2: paddle.gammaincc(x1, x2),
)
needs_real_kernels("lgamma", "digamma", "polygamma")
if VERSION < (3, 0):
    unsupported("gammainc", "gammaincc", reason="it was added in 3.0")
else:
    needs_kernels(gammainc="gammaincc", gammaincc="gammaincc")
    unsupported(
        "gammainc",
        "gammaincc",
        when=lambda x1, x2: (
            paddle.is_tensor(x1) and not ((x1.numpy() >= 0).all() and (x2.numpy() >= 0).all())
        ),
        reason="the docstring requires operands that are not negative, and NaN fails the check too",
    )
