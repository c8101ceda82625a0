"""Activations that are built on the exponential function, and softsign."""

from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases._pointwise_activations import Formula, activation
from opconform.cases.activations import _softmax_terms
from opconform.cases.kit import NUMBERS, Args, Conditioned, Draw, Ulps, bad_axis, op
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference import smooth_activations as reference
from opconform.reference.activations import sigmoid
from opconform.reference.base import Array

_LONGEST_TAIL = 750.0
"""Beyond this size of argument, an exponential is 0 or infinite in every dtype."""


def _size(x: Array) -> Array:
    return np.minimum(np.abs(x), _LONGEST_TAIL)


def _nan_for_the_limit(actual: Any, eps: float, x: Array, **_: Any) -> Array:
    """At -inf the defining formula is -inf * 0."""
    return (x == -np.inf) & np.isnan(actual[0])


def _gelu_sensitivity(x: Array, approximate: str) -> Array:
    """The relative error of the gate, in ulps, when its argument is rounded."""
    depth = _size(np.minimum(x, 0))
    return 1 + depth**2 / 2 + (approximate == "tanh") * depth**3 / 10


def _gelu_terms(x: Array, approximate: str) -> Array:
    return np.abs(reference.gelu(x, approximate=approximate)) * _gelu_sensitivity(x, approximate)


def _gelu_slope_terms(x: Array, approximate: str) -> Array:
    gate, slope = reference._gelu_gate(x, approximate)
    return (gate + np.abs(x) * slope) * _gelu_sensitivity(x, approximate)


def _gated_slope_terms(x: Array) -> Array:
    """Those of s + x s - x s^2, where s is the sigmoid, until s is exactly 1."""
    return sigmoid(x) * (1 + _size(x) * (x < 40))


gelu = activation(
    reference.gelu,
    Formula(_gelu_terms, _gelu_slope_terms, underflows=_LONGEST_TAIL),
    options=dict(approximate=["none", "tanh"]),
    longdouble=False,
    accepts=_nan_for_the_limit,
    rejects={"the approximation is unknown": lambda **_: dict(approximate="cubic")},
)
_GATED = Formula(slope=_gated_slope_terms, underflows=_LONGEST_TAIL)
silu = activation(reference.silu, _GATED, accepts=_nan_for_the_limit)
mish = activation(reference.mish, _GATED, knees=lambda: (-20, 20), accepts=_nan_for_the_limit)

elu = activation(reference.elu, Formula(), options=dict(alpha=[1.0, 0.3, 2.0, 0.0, -1.5]), kinks=True)
selu = activation(reference.selu, Formula(), kinks=True)


def _celu_sensitivity(x: Array, alpha: float) -> Array:
    return np.exp(np.minimum(x, 0) / alpha) * (1 + _size(np.minimum(x, 0) / alpha) / 2)


celu = activation(
    reference.celu,
    Formula(
        lambda x, alpha: _size(x) * _celu_sensitivity(x, alpha) * (x < 0) * (alpha < 0), _celu_sensitivity
    ),
    options=dict(alpha=[1.0, 0.3, 2.0, -1.5]),
    rejects={"alpha is 0": lambda **_: dict(alpha=0.0)},
)

# PyTorch composes these two from other ops, as their definitions read.
tanhshrink = activation(reference.tanhshrink, Formula(lambda x: np.abs(x), lambda x: 1, stored=True))
softsign = activation(
    reference.softsign,
    Formula(ulps=2, stored=True),
    dtypes=NUMBERS,
    accepts=lambda actual, eps, x: np.isinf(x) & np.isnan(actual[0]),  # the formula is inf / inf
)
log_sigmoid = activation(
    reference.log_sigmoid,
    Ulps(scale=1),
    triggers={"the result is above -0.5": lambda x: reference.log_sigmoid(x) > -0.5},
)


class _GatedProduct(Accuracy):
    """The gate's natural scale is 1, so that of a result is the size of the gate's factor."""

    @property
    def floor(self) -> float:
        return 4.0

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        axis, size = evaluation.args["axis"], np.abs(evaluation.results[0])
        a, b = np.split(evaluation.args["x"], 2, axis)
        factors, ulps = np.abs(a), self.floor
        if evaluation.is_gradient:
            grad = np.abs(evaluation.grad())
            factors, ulps = np.concatenate([grad, grad * factors], axis), 2 * ulps
            size = factors * np.concatenate([sigmoid(b)] * 2, axis)  # the slope of s is s - s^2
        factors = np.where(np.isfinite(factors), factors, 0)
        terms = size * evaluation.is_gradient
        return [Bound(ulps * evaluation.eps * size, factors, terms=terms, underflows=1 + factors)]


def _odd_length(x: Array, axis: int) -> Args | None:
    return dict(x=np.concatenate([x, x.take([0], axis)], axis)) if x.size else None


def _infinity_meets_closed_gate(x: Array, axis: int) -> Array:
    """The gate may underflow to 0."""
    a, b = np.split(x, 2, axis)
    return np.isinf(a) & (b < -16)


@op(
    reference.glu,
    _GatedProduct(),
    undefined=_infinity_meets_closed_gate,
    rejects=bad_axis() | {"the length is odd": _odd_length},
)
def glu(d: Draw) -> Args:
    half = d.shape(min_rank=1)
    axis = d.axis(half)
    return dict(x=np.concatenate([d.array(half), d.array(half)], axis), axis=axis)


_NORMALISED = Conditioned(
    scale=1,
    terms=lambda x, axis: x.shape[axis],
    centre=lambda x, axis: dict(x=x - x.min(axis, keepdims=True, initial=np.inf)),
)


@op(
    reference.softmin,
    _NORMALISED,
    gradient_accuracy=replace(_NORMALISED, magnitude=lambda grad, x, axis: _softmax_terms(grad, -x, axis)),
    undefined=lambda x, axis: (x == -np.inf).any(axis, keepdims=True),
    triggers={"the axis is not the last": lambda x, axis: axis % x.ndim < x.ndim - 1},
    rejects=bad_axis(),
)
def softmin(d: Draw) -> Args:
    shape = d.shape(min_rank=1)
    return dict(x=d.array(shape), axis=d.axis(shape))
