from collections.abc import Sequence
from typing import Any

from . import Primitives, Tensor, composed


@composed
def chain(xp: Primitives, x: Tensor, y: Tensor, z: Tensor, *, steps: Sequence[tuple[Any, ...]]) -> Tensor:
    values = dict(x=x, y=y, z=z)
    for number, (op, *names) in enumerate(steps):
        a, *others = (values.get(name, name) for name in names)
        if op == "where":
            result = xp.where(a > others[1], a, others[0])
        elif op in ("sum", "mean"):
            result = getattr(xp, op)(a, axis=-1, keepdims=True)
        else:
            result = getattr(xp, op)(a, *others)
        values[f"t{number}"] = result
    return result
