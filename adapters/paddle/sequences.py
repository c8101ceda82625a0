import paddle

from .. import INTEGERS, bind, unsupported
from ._kernels import _missing, needs_kernels

bind(
    diff=lambda x, prepend, append, axis, n: paddle.diff(x, n, axis, prepend, append),
    trapezoid=lambda y, x, dx, axis: paddle.trapezoid(y, x, dx if x is None else None, axis),
    cumulative_trapezoid=lambda y, x, dx, axis: paddle.cumulative_trapezoid(
        y, x, dx if x is None else None, axis
    ),
    logspace=lambda start, stop, num, base, dtype: paddle.logspace(start, stop, num, base, dtype),
)
needs_kernels(trapezoid="gather add", cumulative_trapezoid="gather add cumsum", logspace="logspace")
unsupported(
    "diff",
    dtypes=[dtype for dtype in _missing("subtract") if dtype != "bool"],
    reason="Paddle registers no CPU kernel `subtract` for this dtype",
)
unsupported(
    "diff",
    dtypes=_missing("concat_grad"),
    when=lambda prepend, append, **_: prepend is not None or append is not None,
    aspect="gradient",
    reason="Paddle registers no CPU kernel `concat_grad` for this dtype",
)
unsupported(
    "trapezoid",
    "cumulative_trapezoid",
    dtypes=["bfloat16", *INTEGERS],
    reason="Paddle documents float16, float32 and float64",
)
