"""The other right answers of `scatter_reduce`. Scripts quote these functions."""

from typing import Any

import numpy as np

from opconform.reference._indexing_keys import scattered_to
from opconform.reference.base import Array


def _joined(of_x: Array, of_src: Array, index: Array) -> Array:
    return np.append(of_x, of_src[tuple(map(slice, index.shape))]).astype(np.float64)


def _targets(x: Array, index: Array, axis: int, include_self: bool) -> tuple[Array, Array]:
    """For the elements of x and then of src: where each goes, and whether it counts."""
    targets, counts = scattered_to(x, index, axis).ravel(), np.ones(x.size + index.size, bool)
    counts[targets] = include_self
    return np.append(np.arange(x.size), targets), counts


def _parted(mask: Array, x: Array, index: Array, src: Array) -> tuple[Array, Array]:
    of_src = np.zeros(src.shape, bool)
    of_src[tuple(map(slice, index.shape))] = mask[x.size :].reshape(index.shape)
    return mask[: x.size].reshape(x.shape), of_src


def widest_exponent(x: Array, index: Array, src: Array, axis: int, include_self: bool, **_: Any) -> Array:
    """How many powers of two a partial product can be from 1, in any order of multiplication."""
    (targets, counts), values = _targets(x, index, axis, include_self), _joined(x, src, index)
    exponents = np.log2(np.where(counts & np.isfinite(values) & (values != 0), np.abs(values), 1))
    up, down = (np.bincount(targets, np.maximum(sign * exponents, 0)) for sign in (1, -1))
    return np.maximum(up, down).reshape(x.shape)


def product_out_of_range(actual: Any, eps: float, x: Array, reduce: str, **args: Any) -> Any:
    """No order of multiplication is the right one, so an overflow or underflow in any is allowed."""
    return (
        reduce == "prod"
        and x.dtype.kind == "f"
        and widest_exponent(x, **args) > (1020 if eps < 1e-10 else 124)
    )


def other_gradients(
    actual: Any, grad: Array, eps: float, x: Array, index: Array, src: Array, reduce: str, **options: Any
) -> Any:
    """Those of a product that may leave the range, and any split of the cotangent among tied extremes."""
    targets, counts = _targets(x, index, **options)
    if reduce == "prod":
        free = product_out_of_range(actual, eps, x, reduce, index=index, src=src, **options)
        return _parted(free.ravel()[targets], x, index, src)
    if reduce not in ("amax", "amin"):
        return False
    values = _joined(x, src, index) * (1 if reduce == "amax" else -1)
    best = np.full(x.size, -np.inf)
    np.maximum.at(best, targets[counts], values[counts])
    tied = counts & (values == best[targets])
    weights = _joined(actual[0], actual[1], index) / grad.astype(np.float64).ravel()[targets]
    whole = np.abs(np.bincount(targets, weights * tied) - 1) <= 4 * eps
    return _parted(tied & (weights >= 0) & whole[targets], x, index, src)
