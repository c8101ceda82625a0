from typing import Any

import torch

from .. import bind, overflows


def _integrate(rule: Any, y: Any, x: Any, dx: float, axis: int) -> Any:
    return rule(y, dx=dx, dim=axis) if x is None else rule(y, x, dim=axis)


bind(
    diff=lambda x, prepend, append, axis, n: torch.diff(x, n, axis, prepend, append),
    trapezoid=lambda y, x, dx, axis: _integrate(torch.trapezoid, y, x, dx, axis),
    cumulative_trapezoid=lambda y, x, dx, axis: _integrate(torch.cumulative_trapezoid, y, x, dx, axis),
    logspace=lambda start, stop, num, base, dtype: torch.logspace(
        start, stop, num, base, dtype=getattr(torch, dtype)
    ),
)
overflows(
    "trapezoid",
    "cumulative_trapezoid",
    source="Numerical accuracy, Extremal values: intermediate results may overflow",
)
