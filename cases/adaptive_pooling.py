"""Pooling to a given size."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._pooling_maxima import BELOW_FLOAT32, has_tie, is_subgradient
from opconform.cases.kit import Accumulating, Args, Draw, Exact, Op, op
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT
from opconform.cases.kit.rejections import Rejections
from opconform.reference import adaptive_pooling as reference
from opconform.reference._pooling_layout import adaptive_taps, output_lengths
from opconform.reference._pooling_windows import maxima
from opconform.reference.base import Array

_OPTIONS = dict(bins=["global", "even", "uneven", "any"])
_REJECTS: Rejections = {"the size is negative": lambda **_: dict(output_size=-1)}
_MOST_TAPS = 2_000_000
"""Strided bins overlap so much that a long axis costs its square. Beyond this, it gets a case to itself."""


def _strided_taps(length: int, count: int) -> int:
    return count * (length - (count - 1) * (length // count))


def _case(d: Draw, rank: int, bins: str) -> Args:
    longest = 70_100 if bins == "global" else 4200
    most = [70, 300, *[300] * (rank - 1), longest] if rank < 3 else [20, 70, 20, 20, 1100]
    batch, channels, *size = d.dims(2 + rank, least=[0, *[1] * (1 + rank)], most=most)
    room = {1: 12, 2: 6, 3: 2}[rank]
    counts: list[int | None] = [1] * rank
    for axis, length in enumerate(size):
        if bins == "even":
            count = d.integer(1, min(room, 3))
            counts[axis], size[axis] = count, count * (length if length < 4 else length // count)
        elif bins != "global":
            size[axis] = length = length + d.integer(0, room) * (1 < length < 8)
            count = d.choice([d.integer(1, min(length, 7)), d.integer(1, length)])
            others = [None if rank > 1 else length, length + d.integer(1, 3)] if bins == "any" else []
            counts[axis] = d.choice([count, *others])
    work = [_strided_taps(length, count or length) for length, count in zip(size, counts, strict=True)]
    if batch * channels * math.prod(work) > _MOST_TAPS:
        batch = channels = 1
        for axis in set(range(rank)) - {work.index(max(work))}:
            size[axis] = counts[axis] = 1
    brief = d.boolean() and len(set(counts)) == 1 and None not in counts
    return dict(x=d.array((batch, channels, *size)), output_size=counts[0] if brief else tuple(counts))


def _largest_bin(x: Array, output_size: Any) -> int:
    """Under either convention."""
    return max(math.prod(map(len, adaptive_taps(x, output_size, bins))) for bins in ("covering", "strided"))


def _is_small_square(x: Array, output_size: Any) -> bool:
    sides = {len(taps) for taps in adaptive_taps(x, output_size, "strided")}
    steps = set(np.floor_divide(x.shape[2:], output_lengths(x, output_size)).tolist())
    return sides in ({2}, {3}, {4}, {5}) and steps in ({1}, {2})


_TRIGGERS: dict[str, Any] = {
    "a bin has 32 or more pixels": lambda **args: _largest_bin(**args) >= 32,
    "a bin has more pixels than float16 can count": lambda **args: (
        _largest_bin(**args) > FORMAT["float16"].max
    ),
    "the bins are small squares with a stride of 1 or 2": _is_small_square,
    "there are more bins than pixels": lambda x, output_size: np.greater(
        output_lengths(x, output_size), x.shape[2:]
    ).any(),
}


class _Averaged(Accuracy):
    """The length of the sums depends on the convention that the bins follow."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        taps = adaptive_taps(**evaluation.args, bins=evaluation.conventions["bins"])
        overlaps = (np.bincount(along[along >= 0]).max() for along in taps)
        count = math.prod(overlaps if evaluation.is_gradient else map(len, taps)) + len(taps) + 1
        return Accumulating(terms=lambda **_: count).bounds(evaluation)


def _average(pool: Callable[..., Array], rank: int) -> Op:
    return op(pool, _Averaged(), options=_OPTIONS, triggers=_TRIGGERS, rejects=_REJECTS)(
        partial(_case, rank=rank)
    )


def _is_subgradient(actual: tuple[Array, ...], grad: Array, eps: float, x: Array, output_size: Any) -> Array:
    return is_subgradient(actual[0], grad, eps, x, adaptive_taps(x, output_size))


def _has_tie(x: Array, output_size: Any) -> Any:
    return has_tie(x, adaptive_taps(x, output_size)) | has_tie(x, adaptive_taps(x, output_size, "strided"))


def _has_no_winner(x: Array, output_size: Any) -> bool:
    with np.errstate(over="ignore"):
        return not maxima(
            1.0 * (x.astype(np.float32) > -FORMAT["float32"].max), adaptive_taps(x, output_size)
        ).all()


def _maximum(pool: Callable[..., Array], rank: int) -> Op:
    return op(
        pool,
        Exact(signed_zero=False),
        options=_OPTIONS,
        accepts_gradient=_is_subgradient,
        triggers=_TRIGGERS
        | BELOW_FLOAT32
        | {"a bin's maximum is tied": _has_tie, "a bin has no pixel above float32's lowest": _has_no_winner},
        rejects=_REJECTS,
    )(partial(_case, rank=rank))


adaptive_avg_pool1d = _average(reference.adaptive_avg_pool1d, 1)
adaptive_avg_pool2d = _average(reference.adaptive_avg_pool2d, 2)
adaptive_avg_pool3d = _average(reference.adaptive_avg_pool3d, 3)
adaptive_max_pool1d = _maximum(reference.adaptive_max_pool1d, 1)
adaptive_max_pool2d = _maximum(reference.adaptive_max_pool2d, 2)
adaptive_max_pool3d = _maximum(reference.adaptive_max_pool3d, 3)
