"""What the declarations of convolution and pooling share."""

from typing import Any

from opconform.cases.kit import Draw
from opconform.cases.kit.rejections import Rejections

BAD_STRIDE: Rejections = {"the stride is zero": lambda **_: dict(stride=0)}


def per_axis(d: Draw, rank: int, low: int, high: int, *, equal: bool = False) -> tuple[int, ...]:
    """A number for each spatial axis."""
    first = d.integer(low, high)
    return first, *(first if equal else d.integer(low, high) for _ in range(rank - 1))


def spelled(d: Draw, **tuples: Any) -> dict[str, Any]:
    """Half the time, a tuple of equal numbers is given as one number."""
    brief = d.boolean()
    return {
        name: p[0] if brief and isinstance(p, tuple) and len(set(p)) == 1 else p for name, p in tuples.items()
    }
