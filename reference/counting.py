"""Ops that count elements."""

import numpy as np

from opconform.reference._reductions_axes import Axes
from opconform.reference.base import Array, Index, convention
from opconform.reference.reductions import _real

_MOST_BINS = 15_000_000
"""Shrinking could otherwise ask for gigabytes."""


def count_nonzero(x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """How many elements are not zero. NaN is not zero."""
    return np.asarray(np.sum(x != 0, axis, np.int64, keepdims=keepdims))


@convention(
    "counts", floating="the counts have the input's floating-point dtype", int64="the counts are int64"
)
def histc(x: Array, *, bins: int = 100, min: float = 0, max: float = 0, counts: str = "floating") -> Array:
    """How many elements fall in each of `bins` equal parts of [min, max]. An edge belongs to the upper bin.

    NaN and elements outside the range are ignored. If min equals max, the range is that of x;
    if that is a single point, it reaches 1 to each side.
    """
    if bins < 1 or min > max:
        raise ValueError("there must be a bin, and min must not exceed max")
    values = _real(x).ravel()
    low, high = (values.min(), values.max()) if min == max and x.size else (min, max)
    if low == high:
        found = np.full(x.size, bins // 2)
    else:
        inside = values[(values >= low) & (values <= high)]
        found = np.fmin((inside - low) * bins / (high - low), bins - 1).astype(np.int64)
    return np.bincount(found, minlength=bins).astype(values.dtype if counts == "floating" else np.int64)


def bincount(x: Index, weights: Array | None = None, *, minlength: int = 0) -> Array:
    """How often each of 0, 1, ..., max(x) occurs in a vector, or the sum of the weights where it does."""
    if x.max(initial=0) > _MOST_BINS:
        raise ValueError(f"there may be at most {_MOST_BINS} bins")
    counts = np.bincount(x, minlength=minlength).astype(np.int64)
    if weights is None:
        return counts
    if weights.shape != x.shape:
        raise ValueError("each element needs one weight")
    sums = np.zeros(counts.shape, weights.dtype)
    np.add.at(sums, x, weights)
    return sums
