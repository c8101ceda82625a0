"""Unit vectors, and the angles between vectors."""

from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import AtScale, range_triggers
from opconform.cases._distance_doubt import (
    cosine_exponents,
    cosine_slope_terms,
    cosine_terms,
    near_copy,
    power_exponents,
    root_sensitivity,
    tied_extremes,
)
from opconform.cases.kit import Args, Draw, bad_axis, bad_broadcast, op
from opconform.reference import directions as reference
from opconform.reference._distance_parts import Cosine, length_slopes, lengths
from opconform.reference._reductions_axes import Axes, reduced_count
from opconform.reference.base import Array, sum_to_shape


def _cosine(x1: Array, x2: Array, axis: int, eps: float, guard: str = "each") -> Cosine:
    return Cosine(x1, x2, axis, guard, eps)


def _summed_into(terms: tuple[Array, ...], x1: Array, x2: Array, **_: Any) -> tuple[Array, ...]:
    return sum_to_shape(terms[0], x1.shape), sum_to_shape(terms[1], x2.shape)


def _gradient_terms(grad: Array, **args: Any) -> tuple[Array, ...]:
    slopes, grad = cosine_slope_terms(_cosine(**args), args["axis"]), np.expand_dims(grad, args["axis"])
    return _summed_into(tuple(np.abs(grad) * slope for slope in slopes), **args)


def _inverse_norms(**args: Any) -> tuple[Array, ...]:
    cosine = _cosine(**args)
    scales = [np.broadcast_to(1 / np.maximum(norm, args["eps"]), cosine.a.shape) for norm in cosine.norms]
    return _summed_into(tuple(scales), **args)


def _width(x1: Array, x2: Array, axis: int, **_: Any) -> int:
    return np.broadcast_shapes(x1.shape, x2.shape)[axis]


def _longest_sum(x1: Array, x2: Array, **args: Any) -> int:
    return _width(x1, x2, **args) + np.broadcast(x1, x2).size // max(min(x1.size, x2.size), 1)


def _in_the_guard(**args: Any) -> dict[str, Array]:
    """Frameworks differ on whether a norm that eps replaces still passes a gradient, unless it is 0."""
    cosine, eps = _cosine(**args), args["eps"]
    first, second = cosine.norms
    at_kink = np.abs(first * second - eps) <= eps / 32
    masks = [at_kink | ((norm > 0) & (norm <= eps * (1 + 1 / 32))) for norm in cosine.norms]
    return {
        name: np.broadcast_to(mask, cosine.a.shape) for name, mask in zip(("x1", "x2"), masks, strict=True)
    }


def _with_an_infinity(x1: Array, x2: Array, axis: int, **_: Any) -> Array:
    return np.any(np.isinf(x1) | np.isinf(x2), axis)


@op(
    reference.cosine_similarity,
    AtScale(
        5,
        terms=_width,
        magnitude=lambda **args: cosine_terms(_cosine(**args), args["axis"]).squeeze(args["axis"]),
    ),
    gradient_accuracy=AtScale(8, terms=_longest_sum, magnitude=_gradient_terms, scale=_inverse_norms),
    options=dict(eps=[1e-8, 0.3, 1e-3], pairing=["apart", "near", "stretched", "lower rank"]),
    undefined_gradient=_in_the_guard,
    rejects=bad_broadcast("x2")
    | {"the axis is too high": lambda x1, x2, **_: dict(axis=max(x1.ndim, x2.ndim))},
    triggers={
        "a vector is zero": lambda **args: (np.minimum(*_cosine(**args).norms) == 0).squeeze(args["axis"]),
        "a vector holds an infinity": _with_an_infinity,
        "the vectors have 32 or more elements": lambda **args: _width(**args) >= 32,
        **range_triggers(
            "a squared norm, or the product of two,",
            lambda **args: cosine_exponents(_cosine(**args)).squeeze(args["axis"]),
        ),
    },
)
def cosine_similarity(d: Draw, eps: float, pairing: str) -> Args:
    shape = other = d.shape(min_rank=1)
    if pairing in ("stretched", "lower rank"):
        other = d.broadcastable(shape)
        other = (1,) * (len(shape) - len(other)) * (pairing == "stretched") + other
    x1, x2 = map(d.array, d.permutation([shape, other]))
    return dict(x1=x1, x2=near_copy(d, x1, x2) if pairing == "near" else x2, axis=d.axis(shape), eps=eps)


def _count(x: Array, axis: Axes, **_: Any) -> int:
    return reduced_count(x, axis)


def _unit_terms(x: Array, p: float, axis: Axes, eps: float) -> Array:
    return np.abs(reference.normalize(x, p=p, axis=axis, eps=eps)) * root_sensitivity(lengths(x, p, axis), p)


def _along_x(grad: Array, x: Array, p: float, axis: Axes, eps: float) -> Array:
    """The size of the cotangent that reaches the norm."""
    return np.abs(grad * x).sum(axis, keepdims=True) / np.maximum(lengths(x, p, axis), eps) ** 2


def _unit_gradient_terms(grad: Array, x: Array, p: float, axis: Axes, eps: float) -> Array:
    norms = lengths(x, p, axis)
    through_norm = _along_x(grad, x, p, axis, eps) * np.abs(length_slopes(x, p, axis)) * (norms > eps)
    return (np.abs(grad) / np.maximum(norms, eps) + through_norm) * root_sensitivity(norms, p)


def _kink_of_absolute_value(rounding: float, grad: Array, /, x: Array, p: float, **args: Any) -> Any:
    return (p == 1) * (x == 0) * _along_x(grad, x, p, **args) * (1 + 16 * rounding)


def _shared_among_ties(actual: Any, grad: Array, rounding: float, x: Array, p: float, **args: Any) -> Any:
    """The result does not change with the length of x, so any subgradient is at right angles to x."""
    axis, largest = args["axis"], np.abs(x).max(args["axis"], keepdims=True, initial=0)
    size = np.abs(grad * x).sum(axis, keepdims=True) / largest
    at_right_angles = np.abs((actual[0] * x).sum(axis, keepdims=True)) <= 32 * rounding * size
    return tied_extremes(x, p, axis) & at_right_angles


def _norm_is_eps(x: Array, p: float, axis: Axes, eps: float) -> Array:
    return np.abs(lengths(x, p, axis) - eps) <= eps / 64


def _of_norms(test: Any) -> Any:
    return lambda x, p, axis, eps: np.broadcast_to(test(lengths(x, p, axis), p, eps), x.shape)


@op(
    reference.normalize,
    AtScale(3, terms=_count, magnitude=_unit_terms),
    power="p",
    gradient_accuracy=AtScale(
        8,
        terms=_count,
        magnitude=_unit_gradient_terms,
        slack=_kink_of_absolute_value,
        scale=lambda x, p, axis, eps: 1 / np.maximum(lengths(x, p, axis), eps),
    ),
    options=dict(p=[2.0, 1.0, np.inf, 3.0, 0.5], eps=[1e-12, 1.3], along=["one axis", "one axis", "several"]),
    undefined_gradient=_norm_is_eps,
    accepts_gradient=_shared_among_ties,
    valid=lambda x, p, axis, eps: np.isfinite(p) or x.size > 0,
    domain="vectors that are not empty, if p is infinite",
    rejects=bad_axis(),
    triggers={
        "a norm is NaN": _of_norms(lambda norms, p, eps: np.isnan(norms)),
        "a norm is infinite": _of_norms(lambda norms, p, eps: np.isinf(norms)),
        "a norm is zero": _of_norms(lambda norms, p, eps: norms == 0),
        "a norm is below eps": _of_norms(lambda norms, p, eps: norms < eps),
        "the extreme is tied": lambda x, p, axis, eps: tied_extremes(x, p, axis),
        "the vectors have 32 or more elements": lambda **args: _count(**args) >= 32,
        **range_triggers(
            "a norm's power",
            _of_norms(lambda norms, p, eps: np.fmax(*(power_exponents(norms, q) for q in (p, 2)))),
        ),
    },
)
def normalize(d: Draw, p: float, eps: float, along: str) -> Args:
    shape = d.shape(min_rank=1, least=int(np.isinf(p)))
    return dict(x=d.array(shape), p=p, axis=d.axes(shape) if along == "several" else d.axis(shape), eps=eps)
