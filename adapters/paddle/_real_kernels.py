"""Since 3.0, most of Paddle's real functions cast integers to float32 before they look for a kernel."""

from .. import INTEGERS, unsupported
from . import VERSION
from ._kernels import _KERNELS, _missing


def needs_real_kernels(*ops: str) -> None:
    """Like `needs_kernels`, for such functions. Each is named after its kernel."""
    for op in ops:
        for aspect, kernel in (("value", op), ("gradient", f"{op}_grad")):
            missing = _missing(kernel) if kernel in _KERNELS else []
            if dtypes := [dtype for dtype in missing if dtype not in INTEGERS or VERSION < (3, 0)]:
                reason = f"Paddle registers no CPU kernel `{kernel}` for this dtype"
                unsupported(op, dtypes=dtypes, aspect=aspect, reason=reason)
