"""What the declarations of losses share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases.kit import Draw
from opconform.cases.kit.dtypes import FORMAT
from opconform.cases.kit.rejections import Rejections
from opconform.cases.kit.values import Shape
from opconform.reference.base import Array

BAD_REDUCTION: Rejections = {"the reduction is unknown": lambda **_: dict(reduction="median")}


def summed_terms(*, reduction: str, target: Array, **_: Any) -> int:
    return 1 if reduction == "none" else target.size


def reduced_mask(mask: Array, reduction: str) -> Any:
    """From a mask of the separate losses to one of the result."""
    return mask if reduction == "none" else np.any(mask)


def beyond_float16(function: Callable[..., Array]) -> dict[str, Callable[..., Any]]:
    """The trigger of a mean whose sum overflows."""

    def test(**args: Any) -> Any:
        # A narrow accumulator's rounding can carry a sum that is a little below the limit over it.
        return np.abs(function(**args | dict(reduction="none"))).sum() > 0.9 * FORMAT["float16"].max

    return {"the losses add up to more than float16 holds": test}


def signs(d: Draw, shape: Shape) -> Array:
    """Targets of 1 or -1."""
    return d.cast(2 * d.mask(shape) - 1)


def are_signs(target: Array, **_: Any) -> bool:
    return bool(np.all(np.abs(target) == 1))
