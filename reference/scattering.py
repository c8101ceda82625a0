"""Ops that combine values into chosen elements of a copy of x."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from opconform.reference._indexing_keys import positions, scattered_to
from opconform.reference.base import Array, Index, gradient_of
from opconform.reference.indexing import _adjoint_of_writing, _written

_COMBINE: dict[str, np.ufunc] = dict(
    sum=np.add, mean=np.add, prod=np.multiply, amax=np.maximum, amin=np.minimum
)


def _added(x: Array, targets: Array, values: Array) -> Array:
    result = x.flatten()
    np.add.at(result, targets.ravel(), np.broadcast_to(values, targets.shape).ravel())
    return result.reshape(x.shape)


def _used(index: Array, src: Array) -> tuple[slice, ...]:
    if index.ndim != src.ndim or any(n > m for n, m in zip(index.shape, src.shape, strict=True)):
        raise ValueError("index must be no larger than src on any axis")
    return tuple(map(slice, index.shape))


class _Terms(NamedTuple):
    """Everything that goes into the result: first the elements of x that count, then those of src."""

    kept: Array
    targets: Array
    values: Array

    def combined(self, combine: np.ufunc, values: Array) -> Array:
        result = np.full(self.kept.size, combine.identity or 0, values.dtype)
        if combine.identity is None:
            result[self.targets] = values
        combine.at(result, self.targets, values)
        return result

    def counts(self) -> Array:
        return np.bincount(self.targets)


def _terms(x: Array, index: Array, src: Array, axis: int, include_self: bool = True, **_: Any) -> _Terms:
    if (index < 0).any():
        raise IndexError("an index is negative")
    targets = scattered_to(x, index, axis).ravel()
    kept = np.ones(x.size, bool)
    kept[targets] = include_self
    values = np.concatenate([x.ravel()[kept], src[_used(index, src)].ravel()])
    return _Terms(kept, np.concatenate([np.flatnonzero(kept), targets]), values)


def scatter_reduce(
    x: Array,
    index: Index,
    src: Array,
    *,
    axis: int = 0,
    reduce: str = "sum",
    include_self: bool = True,
) -> Array:
    """For axis 1, src[i, j, k] goes to x[i, index[i, j, k], k]; src may be larger than index.

    What meets in one element, with that element if `include_self`, is reduced by "sum", "prod", "mean",
    "amax" or "amin". A mean of integers rounds down. An element that nothing goes to stays.
    """
    if reduce not in _COMBINE:
        raise ValueError(f"unknown reduction {reduce!r}")
    terms = _terms(x, index, src, axis, include_self)
    result = terms.combined(_COMBINE[reduce], terms.values)
    if reduce == "mean":
        result = result / terms.counts() if x.dtype.kind == "f" else result // terms.counts()
    return result.astype(x.dtype).reshape(x.shape)


def _slopes(terms: _Terms, reduce: str) -> Any:
    targets, values = terms.targets, terms.values
    if reduce == "prod":
        zero = values == 0
        factors = np.where(zero, 1, values)
        other_zeros = terms.combined(np.add, zero.astype(np.int64))[targets] - zero
        return terms.combined(np.multiply, factors)[targets] / factors * (other_zeros == 0)
    if reduce in ("amax", "amin"):
        chosen = (values == terms.combined(_COMBINE[reduce], values)[targets]).astype(values.dtype)
        return chosen / terms.combined(np.add, chosen)[targets]
    return np.ones_like(values) / terms.counts()[targets] if reduce == "mean" else 1


@gradient_of(scatter_reduce)
def _scatter_gradient(
    grad: Array, x: Array, index: Index, src: Array, *, reduce: str = "sum", **options: Any
) -> tuple[Array, Array]:
    terms = _terms(x, index, src, **options)
    of_kept, of_used = np.split(grad.ravel()[terms.targets] * _slopes(terms, reduce), [terms.kept.sum()])
    of_x, of_src = np.zeros(x.size, grad.dtype), np.zeros(src.shape, grad.dtype)
    of_x[terms.kept], of_src[_used(index, src)] = of_kept, of_used.reshape(index.shape)
    return of_x.reshape(x.shape), of_src


def scatter_add(x: Array, index: Index, src: Array, *, axis: int = 0) -> Array:
    """A copy of x after x[i, index[i, j, k], k] += src[i, j, k], for axis 1. src may be larger than index."""
    return scatter_reduce(x, index, src, axis=axis)


gradient_of(scatter_add)(_scatter_gradient)


def index_add(x: Array, index: Index, source: Array, *, axis: int = 0, alpha: float = 1) -> Array:
    """A copy of x after x[:, index[j]] += alpha * source[:, j], for axis 1."""
    targets = positions(x).take(index, axis)
    if index.ndim != 1 or source.shape != targets.shape or ((index < 0) | (index >= x.shape[axis])).any():
        raise ValueError("source needs one slice for each position, counted from 0, in the vector index")
    return _added(x, targets, source * np.asarray(alpha, source.dtype))


@gradient_of(index_add)
def _(grad: Array, x: Array, index: Index, source: Array, *, axis: int = 0, alpha: float = 1) -> Any:
    return grad, alpha * grad.take(index, axis)


def index_put(x: Array, indices: Sequence[Index], values: Array, *, accumulate: bool = False) -> Array:
    """A copy of x after x[indices] = values, where integer arrays or masks index the first axes.

    Of several values for one element, any may stay; with `accumulate`, all are added to it.
    """
    return (_added if accumulate else _written)(x, np.asarray(positions(x)[tuple(indices)]), values)


@gradient_of(index_put)
def _(grad: Array, x: Array, indices: Sequence[Index], values: Array, *, accumulate: bool = False) -> Any:
    targets = np.asarray(positions(x)[tuple(indices)])
    return (grad, grad.ravel()[targets]) if accumulate else _adjoint_of_writing(grad, targets)
