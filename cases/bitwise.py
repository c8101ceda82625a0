"""Logic and shifts on the bits of integers."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases._real_functions import of_two
from opconform.cases.kit import INTEGERS, Args, Draw, Exact, Op, elementwise
from opconform.cases.kit.dtypes import DTYPE
from opconform.reference import bitwise as reference
from opconform.reference.base import Array

_BITS = (*INTEGERS, "bool")
_FORMS = ["same", "broadcast", "scalar", "scalar first"]
_SCATTER = 0x9E3779B97F4A7C15
"""2^64 over the golden ratio, whose multiples spread over every bit."""


def _width(dtype: Any) -> int:
    return 8 * np.dtype(dtype).itemsize


def _with_any_bits(d: Draw, x: Any) -> Any:
    """Ordinary integers use only the lowest bits. A Python number's are drawn as structure."""
    patterns = 2 ** (1 if d.dtype == "bool" else 64)
    if isinstance(x, np.ndarray):
        return d.cast(x ^ d.cast(d.rng.integers(0, patterns, x.shape, np.uint64)))
    return x ^ d.cast(np.uint64(d.integer(1, 999) * _SCATTER % patterns)).item()


def _on_bits(function: Callable[..., Array], *, shift: bool = False, **fields: Any) -> Op:
    def generate(d: Draw, _operands: str, _any_bits: bool, **options: Any) -> Args:
        # Counts run a little past the width, where a processor's own shift starts again from zero.
        second = (lambda n: np.abs(n) % (_width(DTYPE[d.dtype]) + 2)) if shift else None
        shape = d.shape()
        shapes = (
            d.permutation([shape, d.broadcastable(shape)]) if _operands == "broadcast" else (shape, shape)
        )
        x1 = d.scalar() if _operands == "scalar first" else d.array(shapes[0])
        x2 = d.scalar(second) if _operands == "scalar" else d.array(shapes[1], second)
        if _any_bits:
            x1, x2 = _with_any_bits(d, x1), x2 if shift else _with_any_bits(d, x2)
        return dict(x1=x1, x2=x2, **options)

    plain = of_two(function, Exact(), **fields)
    options = {**plain.options, "_operands": _FORMS, "_any_bits": [False, True]}
    return replace(plain, generate=generate, options=options)


bitwise_and = _on_bits(reference.bitwise_and, dtypes=_BITS)
bitwise_or = _on_bits(reference.bitwise_or, dtypes=_BITS)
bitwise_xor = _on_bits(reference.bitwise_xor, dtypes=_BITS)
bitwise_invert = elementwise(reference.bitwise_invert, Exact(), dtypes=_BITS)

_SHIFT: dict[str, Any] = dict(
    shift=True,
    dtypes=INTEGERS,
    undefined=lambda x2, **_: np.less(x2, 0),
    triggers={
        "the count reaches the dtype's width": lambda x1, x2, **_: np.greater_equal(
            x2, _width(np.result_type(x1, x2))
        ),
    },
)
bitwise_left_shift = _on_bits(reference.bitwise_left_shift, **_SHIFT)
bitwise_right_shift = _on_bits(reference.bitwise_right_shift, options=dict(logical=[False, True]), **_SHIFT)
