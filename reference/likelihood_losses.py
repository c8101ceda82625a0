"""Negative log-likelihoods, and the divergence of one distribution from another."""

import numpy as np

from opconform.reference._reduction import per_loss, reduced, require_same_shape
from opconform.reference.base import Array, gradient_of


def _log_of_two_pi(like: Array) -> Array:
    return np.log(8 * np.arctan(like.dtype.type(1)))


def _with_logarithms(target: Array, log_target: bool) -> tuple[Array, Array]:
    return (np.exp(target), target) if log_target else (target, np.log(target))


def _batch_size(x: Array, reduction: str) -> int:
    return len(x) if reduction == "batchmean" and x.ndim else 1


def kl_div(x: Array, target: Array, *, reduction: str = "mean", log_target: bool = False) -> Array:
    """target (log(target) - x), where x holds log-probabilities. It is 0 where the target is.

    With `log_target` the target holds log-probabilities too. "batchmean" divides the sum by len(x).
    """
    require_same_shape(x, target)
    probabilities, logarithms = _with_logarithms(target, log_target)
    losses = np.where(logarithms == -np.inf, 0, probabilities * (logarithms - x))
    return reduced(losses, "sum" if reduction == "batchmean" else reduction) / _batch_size(x, reduction)


@gradient_of(kl_div)
def _(
    grad: Array, x: Array, target: Array, *, reduction: str = "mean", log_target: bool = False
) -> tuple[Array, Array]:
    probabilities, logarithms = _with_logarithms(target, log_target)
    each = per_loss(grad, x.size, reduction) / _batch_size(x, reduction)
    terms = np.stack([logarithms, -x, np.ones_like(x)])
    return -each * probabilities, each * terms * (probabilities if log_target else 1)


def _poisson_terms(x: Array, target: Array, log_input: bool, full: bool, eps: float) -> Array:
    rate, log_rate = (np.exp(x), x) if log_input else (x, np.log(x + eps))
    terms = [rate, -target * log_rate]
    if full:
        stirling = target * np.log(target), -target, (_log_of_two_pi(x) + np.log(target)) / 2
        terms += [np.where(target > 1, term, 0) for term in stirling]
    return np.stack(terms)


def poisson_nll_loss(
    x: Array,
    target: Array,
    *,
    log_input: bool = True,
    full: bool = False,
    eps: float = 1e-8,
    reduction: str = "mean",
) -> Array:
    """exp(x) - target x, or without `log_input`, x - target log(x + eps).

    `full` adds Stirling's approximation of log(target!) where the target exceeds 1.
    """
    require_same_shape(x, target)
    return reduced(_poisson_terms(x, target, log_input, full, eps).sum(0), reduction)


@gradient_of(poisson_nll_loss, wrt=["x"])
def _(
    grad: Array,
    x: Array,
    target: Array,
    *,
    log_input: bool = True,
    full: bool = False,
    eps: float = 1e-8,
    reduction: str = "mean",
) -> Array:
    terms = [np.exp(x), -target] if log_input else [np.ones_like(x), -target / (x + eps)]
    return per_loss(grad, x.size, reduction) * np.stack(terms)


def _variances(x: Array, var: Array, eps: float) -> Array:
    if var.shape not in (x.shape, (*x.shape[:-1], 1)[: x.ndim]) or (var < 0).any():
        raise ValueError("expected a variance that is not negative for each element, or for each row")
    return np.broadcast_to(np.maximum(var, eps), x.shape)


def _gaussian_terms(x: Array, target: Array, var: Array, full: bool, eps: float) -> Array:
    var = _variances(x, var, eps)
    return np.stack([np.log(var), (x - target) ** 2 / var, np.full_like(x, full * _log_of_two_pi(x))]) / 2


def gaussian_nll_loss(
    x: Array, target: Array, var: Array, *, full: bool = False, eps: float = 1e-6, reduction: str = "mean"
) -> Array:
    """(log(v) + (x - target)^2 / v) / 2, where v is max(var, eps). `full` adds log(2 pi) / 2.

    The last axis of `var` may have length 1. The gradient for v goes to `var` even where eps replaces it.
    """
    require_same_shape(x, target)
    return reduced(_gaussian_terms(x, target, var, full, eps).sum(0), reduction)


@gradient_of(gaussian_nll_loss)
def _(
    grad: Array,
    x: Array,
    target: Array,
    var: Array,
    *,
    full: bool = False,
    eps: float = 1e-6,
    reduction: str = "mean",
) -> tuple[Array, Array, Array]:
    each, var = per_loss(grad, x.size, reduction), _variances(x, var, eps)
    pull = (x - target) / var
    return each * pull, -each * pull, each * np.stack([1 / var, -(pull**2)]) / 2
