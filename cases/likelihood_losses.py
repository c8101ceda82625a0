"""Negative log-likelihoods, and the divergence of one distribution from another."""

from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import AtScale, exponents, range_triggers, widest_reduced
from opconform.cases._distance_doubt import near_copy
from opconform.cases._losses import BAD_REDUCTION, beyond_float16, reduced_mask, summed_terms
from opconform.cases.kit import Args, Draw, bad_broadcast, op
from opconform.reference import likelihood_losses as reference
from opconform.reference._reduction import REDUCTIONS, reduced
from opconform.reference.activations import sigmoid
from opconform.reference.base import Array

_REJECTS = BAD_REDUCTION | bad_broadcast("target")


def _as_divergence(losses: Array, reduction: str) -> Array:
    total = reduced(losses, "sum" if reduction == "batchmean" else reduction)
    return total / reference._batch_size(losses, reduction)


def _log_ratio_terms(x: Array, target: Array, log_target: bool, **_: Any) -> Array:
    logarithms = reference._with_logarithms(target, log_target)[1]
    return np.where(logarithms == -np.inf, 0, np.abs(logarithms) + np.abs(x))


def _divergence_terms(**args: Any) -> Array:
    probabilities = reference._with_logarithms(args["target"], args["log_target"])[0]
    return _as_divergence(probabilities * _log_ratio_terms(**args), args["reduction"])


def _zero_meets_non_finite(x: Array, target: Array, log_target: bool, reduction: str) -> Any:
    """The formula reads 0 * inf there, and exp(target) may underflow to 0."""
    vanishes = target < -16 if log_target else target == 0
    return reduced_mask(vanishes & ~np.isfinite(x - target), reduction)


def _not_positive(x: Array) -> Array:
    return np.where(x > 0, -x, x)


def _are_probabilities(target: Array, log_target: bool, **_: Any) -> bool:
    return not np.any(target > 0 if log_target else (target < 0) | (target > 1))


@op(
    reference.kl_div,
    AtScale(
        3,
        terms=summed_terms,
        magnitude=_divergence_terms,
        gain=lambda **args: _as_divergence(_log_ratio_terms(**args), args["reduction"]),
    ),
    gradient_accuracy=AtScale(4, gain=lambda **args: 4 + _log_ratio_terms(**args)),
    options=dict(reduction=[*REDUCTIONS, "batchmean"], log_target=[False, True]),
    undefined=_zero_meets_non_finite,
    undefined_gradient=lambda target, log_target, **_: dict(target=(target == 0) & (not log_target)),
    valid=_are_probabilities,
    domain="targets that stand for probabilities",
    triggers=beyond_float16(reference.kl_div),
    rejects=_REJECTS,
)
def kl_div(d: Draw, reduction: str, log_target: bool) -> Args:
    shape = d.shape()
    x, values = d.array(shape, _not_positive), d.array(shape).astype(float)
    target = (
        _not_positive(values)
        if log_target
        else np.where((values < 0) | (values > 1), sigmoid(values), values)
    )
    return dict(x=x, target=d.cast(target), reduction=reduction, log_target=log_target)


def _poisson_terms(x: Array, target: Array, log_input: bool, full: bool, eps: float, reduction: str) -> Array:
    """Rounding x + eps moves its logarithm by an ulp of 1."""
    terms = np.abs(reference._poisson_terms(x, target, log_input, full, eps)).sum(0)
    return reduced(terms + target * (not log_input), reduction)


def _poisson_exponents(x: Array, target: Array, log_input: bool, eps: float, reduction: str, **_: Any) -> Any:
    of_rate = np.maximum(x, 0) / np.log(2) if log_input else exponents(x + eps)
    return widest_reduced(np.fmax(of_rate + exponents(target), exponents(x * target)), reduction)


@op(
    reference.poisson_nll_loss,
    AtScale(3, terms=summed_terms, magnitude=_poisson_terms),
    gradient_accuracy=AtScale(4),
    options=dict(
        form=[(True, 1e-8), (False, 1e-8), (False, 0.3)],
        full=[False, True],
        reduction=REDUCTIONS,
        whole=[True, False],
    ),
    valid=lambda x, target, log_input, **_: not (np.any(target < 0) or (not log_input and np.any(x < 0))),
    domain="counts and rates that are not negative",
    triggers={
        **beyond_float16(reference.poisson_nll_loss),
        **range_triggers("a term", _poisson_exponents),
    },
    rejects=_REJECTS,
)
def poisson_nll_loss(d: Draw, form: tuple[bool, float], whole: bool, **keywords: Any) -> Args:
    shape, (log_input, eps) = d.shape(), form
    x = d.array(shape)
    counts = d.rng.poisson(d.rng.choice([0.7, 3, 40]), shape) * (1 if whole else d.rng.random(shape))
    return dict(
        x=x if log_input else np.abs(x), target=d.cast(counts), log_input=log_input, eps=eps, **keywords
    )


def _gaussian_terms(x: Array, target: Array, var: Array, full: bool, eps: float, reduction: str) -> Array:
    """Rounding eps moves its logarithm by an ulp of 1."""
    terms = np.abs(reference._gaussian_terms(x, target, var, full, eps)).sum(0)
    return reduced(terms + (var <= eps), reduction)


def _gaussian_exponents(x: Array, target: Array, var: Array, eps: float, reduction: str, **_: Any) -> Any:
    residuals, var = x - target, np.maximum(var, eps)
    of_ratios = np.fmax(2 * exponents(residuals / var), exponents(residuals**2 / var))
    of_squares = 2 * np.fmax(exponents(residuals), exponents(var))
    return widest_reduced(np.where(np.isinf(residuals**2), np.inf, np.fmax(of_ratios, of_squares)), reduction)


def _negative_variance(var: Array, **_: Any) -> Args | None:
    return dict(var=np.full_like(var, -1)) if var.size else None


@op(
    reference.gaussian_nll_loss,
    AtScale(3, terms=summed_terms, magnitude=_gaussian_terms),
    gradient_accuracy=AtScale(5, terms=lambda x, var, **_: x.size // max(var.size, 1)),
    options=dict(
        full=[False, True], eps=[1e-6, 0.3], reduction=REDUCTIONS, shared=[False, True], near=[False, True]
    ),
    surrogate_gradient=lambda var, eps, **_: np.any(var < eps),
    triggers={
        "a variance is below eps": lambda var, eps, **_: dict(var=var < eps),
        **beyond_float16(reference.gaussian_nll_loss),
        **range_triggers("a square or a quotient", _gaussian_exponents),
    },
    rejects=_REJECTS | {"a variance is negative": _negative_variance},
)
def gaussian_nll_loss(d: Draw, shared: bool, near: bool, **keywords: Any) -> Args:
    shape = d.shape(min_rank=int(shared))
    x, target, var = d.array(shape), d.array(shape), d.array((*shape[:-1], 1) if shared else shape)
    return dict(x=x, target=near_copy(d, x, target) if near else target, var=np.abs(var), **keywords)
