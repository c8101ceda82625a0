"""The operands of matrix products."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases.kit import Draw
from opconform.cases.kit.values import Shape
from opconform.reference.base import Array

_LONGEST = 100_000
SIZES = ("small", "deep", "small", "tiled")
"""Deep products contract the planned length. Tiled ones are large enough all round for blocked kernels."""


def product_lengths(d: Draw, size: str, batch_rank: int = 0) -> tuple[Shape, int, int, int]:
    """The batch shape, and the rows, inner length and columns of a product."""
    lengths = list(d.dims(batch_rank + 3, most=_LONGEST))
    if size == "deep":
        planned = lengths.index(0 if 0 in lengths else max(lengths))
        lengths[-2], lengths[planned] = lengths[planned], lengths[-2]
    *batch, rows, inner, columns = lengths
    if size == "tiled" and np.prod(batch) <= 8 and max(lengths) < 80:
        rows, inner, columns = (n and max(n, d.integer(6, 36)) for n in (rows, inner, columns))
    return tuple(batch), rows, inner, columns


def factor(d: Draw, shape: Shape) -> Array:
    narrow = d.dtype in ("int8", "uint8", "int16")
    # Products of the usual values would nearly all overflow.
    return d.array(shape, (lambda values: np.fmod(values, 4)) if narrow else None)


def product_triggers(factors: Callable[..., tuple[Array, Array]]) -> dict[str, Callable[..., Any]]:
    """`factors(**args)` gives the two operands of the op's matrix product."""

    def magnitudes(**args: Any) -> Array:
        return np.matmul(*(np.abs(each * 1.0) for each in factors(**args)))

    return {
        "the contracted axis is empty": lambda **args: factors(**args)[0].shape[-1] == 0,
        "32 or more terms are summed": lambda **args: factors(**args)[0].shape[-1] >= 32,
        "the sum can pass 2^24": lambda **args: magnitudes(**args) > 2**24,
    }
