"""Layers over a table of weights."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._normalization_underflow import Underflowing
from opconform.cases.kit import FLOATS, Accumulating, Args, Draw, Exact, bad_length, op
from opconform.reference import dense_layers as reference
from opconform.reference.base import Array


def _with_first_index(index: Callable[[int], int]) -> Callable[..., Args]:
    def spoil(indices: Array, weight: Array, **_: Any) -> Args:
        spoilt = indices.copy()
        spoilt.flat[0] = index(len(weight))
        return dict(indices=spoilt)

    return spoil


def _most_uses(indices: Array, **_: Any) -> int:
    return int(np.bincount(indices.ravel()).max(initial=0))


@op(
    reference.embedding,
    Exact(),
    gradient_accuracy=Accumulating(
        terms=lambda scale_grad_by_freq, **args: _most_uses(**args) + 2 if scale_grad_by_freq else 1
    ),
    dtypes=(*FLOATS, "int8"),
    options=dict(padding=["none", "first", "any", "negative"], scale_grad_by_freq=[False, True]),
    surrogate_gradient=lambda padding_idx, scale_grad_by_freq, **_: (
        padding_idx is not None or scale_grad_by_freq
    ),
    triggers={"a row is used 32 or more times": lambda **args: _most_uses(**args) >= 32},
    rejects={
        "an index is beyond the table": _with_first_index(lambda rows: rows),
        "an index is below the table": _with_first_index(lambda rows: -rows - 1),
    },
)
def embedding(d: Draw, padding: str, scale_grad_by_freq: bool) -> Args:
    rank = d.choice([1, 2, 2, 3, 0])
    rows, width, *shape = d.dims(2 + rank, least=[1, 1, *[0] * rank], most=70_100)
    row = d.integer(0, rows - 1)
    return dict(
        indices=d.indices(tuple(shape), rows),
        weight=d.array((rows, width)),
        padding_idx={"none": None, "first": 0, "any": row, "negative": row - rows}[padding],
        scale_grad_by_freq=scale_grad_by_freq,
    )


def _factors(x1: Array, x2: Array, weight: Array, **_: Any) -> tuple[Array, ...]:
    return x1, x2, weight


def _has_infinite_factor(**args: Any) -> Any:
    """inf * (a - b) and inf * a - inf * b differ, and a kernel may group the three factors in any way."""
    x1, x2, weight = (np.isinf(factor) for factor in _factors(**args))
    return x1.any(-1, keepdims=True) | x2.any(-1, keepdims=True) | weight.any((1, 2))


def _largest_factor(**args: Any) -> Any:
    """A product of two factors may underflow before the third scales it up."""
    largest = max(np.abs(factor[np.isfinite(factor)]).max(initial=0) for factor in _factors(**args))
    return largest * np.array(args["weight"].size + args["x1"].size, largest.dtype)


@op(
    reference.bilinear,
    Underflowing(Accumulating(terms=lambda **_: 3), _largest_factor),
    gradient_accuracy=Underflowing(Accumulating(terms=lambda **_: 3), _largest_factor),
    options=dict(bias=[False, True]),
    undefined=_has_infinite_factor,
    rejects=bad_length("x2") | bad_length("bias", reason="the bias is too long"),
)
def bilinear(d: Draw, bias: bool) -> Args:
    rank = d.choice([1, 1, 1, 1, 2, 0])
    first, second, outputs, *batch = d.dims(
        3 + rank, least=[1, 1, 1, *[0] * rank], most=[4200, 4200, 140, *[4200] * rank]
    )
    return dict(
        x1=d.array((*batch, first)),
        x2=d.array((*batch, second)),
        weight=d.array((outputs, first, second)),
        bias=d.array((outputs,)) if bias else None,
    )
