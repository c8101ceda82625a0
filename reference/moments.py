"""Sums and means that skip NaN, and second moments of several variables."""

from typing import Any, NamedTuple

import numpy as np

from opconform.reference import reductions
from opconform.reference._reductions_axes import Axes, with_kept_axes
from opconform.reference.base import Array, Index, gradient_of


@reductions._integers
def nansum(x: Array, *, axis: Axes = None, keepdims: bool = False, integers: str = "int64") -> Array:
    """The sum of the elements that are not NaN."""
    numbers = np.where(x == x, x, np.zeros((), x.dtype))
    return reductions.sum(numbers, axis=axis, keepdims=keepdims, integers=integers)


@gradient_of(nansum)
def _nansum_gradient(grad: Array, x: Array, *, axis: Axes = None, **_: Any) -> Array:
    return with_kept_axes(grad, x, axis) * (x == x)


def nanmean(x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The mean of the elements that are not NaN, or NaN if there are none."""
    return nansum(x, axis=axis, keepdims=keepdims) / np.sum(x == x, axis, keepdims=keepdims)


@gradient_of(nanmean)
def _(grad: Array, x: Array, *, axis: Axes = None, keepdims: bool = False) -> Array:
    return _nansum_gradient(grad, x, axis=axis) / np.sum(x == x, axis, keepdims=True)


class _Sample(NamedTuple):
    deviations: Array
    """A row for each variable."""
    weights: Array
    freedom: Any

    def covariance(self) -> Array:
        return self.deviations * self.weights @ self.deviations.T / self.freedom

    def adjoint(self, grad: Array) -> Array:
        return (grad + grad.T) @ self.deviations * self.weights / self.freedom


def _sample(x: Array, fweights: Any = None, aweights: Any = None, correction: int = 1) -> _Sample:
    if x.ndim not in (1, 2):
        raise ValueError("x must be a vector or a matrix")
    rows = np.atleast_2d(reductions._real(x))
    ones = np.ones(rows.shape[1], rows.dtype)
    frequency, importance = (ones if given is None else given for given in (fweights, aweights))
    if any(each.shape != ones.shape or (each < 0).any() for each in (frequency, importance)):
        raise ValueError("each observation needs one weight, which is not negative")
    weights = ones * frequency * importance
    total = weights.sum()
    if total == 0 and not (fweights is None and aweights is None):
        raise ValueError("the weights sum to zero")
    for _ in range(2):  # the second pass takes out the first mean's rounding error
        rows = rows - (rows @ weights / total)[:, None]
    return _Sample(rows, weights, np.fmax(total - correction * (weights @ importance) / total, 0))


def cov(
    x: Array, fweights: Index | None = None, aweights: Array | None = None, *, correction: int = 1
) -> Array:
    """The covariances between the rows of x. One row, or a vector, gives a 0-d result.

    With w = fweights * aweights, each is sum(w * (a - mean(a)) * (b - mean(b))) over
    max(sum(w) - correction * sum(w * aweights) / sum(w), 0), where the means are weighted too.
    """
    return _sample(x, fweights, aweights, correction).covariance().squeeze()


@gradient_of(cov, wrt=["x"])
def _(grad: Array, x: Array, fweights: Any, aweights: Any, *, correction: int = 1) -> Array:
    return _sample(x, fweights, aweights, correction).adjoint(np.atleast_2d(grad)).reshape(x.shape)


def _correlation(sample: _Sample) -> tuple[Array, Array]:
    """And the products of standard deviations that the covariances were divided by."""
    covariance = sample.covariance()
    deviation = np.sqrt(covariance.diagonal())
    scales = np.outer(deviation, deviation)
    return covariance / scales, scales


def corrcoef(x: Array) -> Array:
    """Pearson's correlations between the rows of x: cov(a, b) / (std(a) * std(b))."""
    return _correlation(_sample(x))[0].squeeze()


@gradient_of(corrcoef)
def _(grad: Array, x: Array) -> Array:
    sample, grad = _sample(x), np.atleast_2d(grad)
    grad = grad * (1 - np.eye(len(grad)))  # the diagonal is always 1
    correlation, scales = _correlation(sample)
    by_variances = np.diag(((grad + grad.T) * correlation).sum(1) / 2)
    return sample.adjoint((grad - by_variances) / scales).reshape(x.shape)
