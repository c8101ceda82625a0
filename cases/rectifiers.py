"""Activations that are made of linear pieces."""

from typing import Any

import numpy as np

from opconform.cases._pointwise_activations import Formula, activation, pointwise_op, with_knees
from opconform.cases._reductions_answers import subgradient_of_max
from opconform.cases.kit import NUMBERS, Args, Draw, Exact, Ulps, op
from opconform.reference import rectifiers as reference
from opconform.reference.base import Array

_SELECTING = Exact(signed_zero=False)


def _rounds_to(knee: float, x: Array, eps: float) -> Array:
    """A framework may round a parameter to the dtype, and then finds these elements equal to it."""
    return (x != knee) & (np.abs(x - knee) <= eps / 2 * abs(knee))


def _between_slopes(actual: Any, grad: Array) -> Array:
    return (actual[0] * grad >= 0) & (np.abs(actual[0]) <= np.abs(grad))


leaky_relu = activation(
    reference.leaky_relu,
    Ulps(2),
    options=dict(negative_slope=[0.01, 0.2, 0.0, -0.5, 3.0]),
    kinks=True,
    undefined=lambda x, negative_slope: (x == -np.inf) & (negative_slope == 0),
)


def _wrong_weight_count(x: Array, weight: Array) -> Args | None:
    return dict(weight=np.resize(weight, x.shape[1] + 1)) if x.ndim > 1 and min(x.shape) > 1 else None


def _zero_meets_non_finite(x: Array, weight: Array) -> Array:
    """Zero may take either branch, and the limit of 0 * x is as good as NaN."""
    slopes = reference._by_channel(weight, x)
    return ((x == 0) & ~np.isfinite(slopes)) | ((x == -np.inf) & (slopes == 0))


@op(
    reference.prelu,
    Ulps(1),
    options=dict(weights=["each channel", "one", "each channel", "0-d"]),
    kinks=True,
    undefined=_zero_meets_non_finite,
    rejects={"there is one weight too many": _wrong_weight_count},
    triggers={"the weight is shared": lambda x, weight: weight.size == 1},
)
def prelu(d: Draw, weights: str) -> Args:
    shape = d.shape(min_rank=2 * (weights == "each channel"))
    weight_shape = {"each channel": shape[1:2], "one": (1,), "0-d": ()}[weights]
    return dict(x=d.array(shape), weight=d.array(weight_shape))


def _as_parameters(d: Draw, *numbers: float) -> list[Any]:
    """In the range of an integer dtype, and in the same order."""
    return [n if d.floating else int(3 * n) + 9 * (d.dtype == "uint8") for n in numbers]


def _at_rounded_limit(
    actual: Any, grad: Array, eps: float, x: Array, min_val: float, max_val: float
) -> Array:
    at_limit = _rounds_to(min_val, x, eps) | _rounds_to(max_val, x, eps) | (x == min_val)
    return at_limit & _between_slopes(actual, grad)


@pointwise_op(
    reference.hardtanh,
    _SELECTING,
    dtypes=NUMBERS,
    options=dict(limits=[(-1.0, 1.0), (-0.3, 2.7), (0.5, 4.0), (-2.5, -0.5), (1.5, 1.5)]),
    kinks=True,
    accepts_gradient=_at_rounded_limit,
    rejects={"the limits are the wrong way round": lambda **_: dict(min_val=1.0, max_val=-1.0)},
)
def hardtanh(d: Draw, limits: tuple[float, float]) -> Args:
    low, high = _as_parameters(d, *limits)
    return dict(x=with_knees(d, d.array(d.shape()), limits), min_val=low, max_val=high)


relu6 = activation(reference.relu6, _SELECTING, knees=lambda: (0, 6), dtypes=NUMBERS, kinks=True)


def _on_ramp(x: Array) -> Array:
    return np.abs(x) <= 3


def _at_end_of_ramp(eps: float, x: Array) -> Array:
    """x + 3, or x / 6 + 1/2, may round onto an end."""
    return np.abs(np.abs(x) - 3) <= 4 * eps


def _either_hardsigmoid_slope(actual: Any, grad: Array, eps: float, x: Array) -> Array:
    return _at_end_of_ramp(eps, x) & _between_slopes(actual, grad * (1 + 2 * eps) / 6)


def _either_hardswish_slope(actual: Any, grad: Array, eps: float, x: Array) -> Array:
    beyond_flat = actual[0] - grad * (x > 0)
    return _at_end_of_ramp(eps, x) & _between_slopes([beyond_flat], grad * (0.5 + 4 * eps) * np.sign(x))


hardsigmoid = activation(
    reference.hardsigmoid,
    Formula(_on_ramp, ulps=2),
    knees=lambda: (-3, 3),
    kinks=True,
    accepts_gradient=_either_hardsigmoid_slope,
)
hardswish = activation(
    reference.hardswish,
    Formula(lambda x: np.abs(np.clip(x, -3, 3)) * _on_ramp(x) / 2, _on_ramp, ulps=2),
    knees=lambda: (-3, 3),
    kinks=True,
    accepts_gradient=_either_hardswish_slope,
)


def _either_side_of_lambd(actual: Any, eps: float, x: Array, lambd: float) -> Array:
    return _rounds_to(lambd, np.abs(x), eps) & ((actual[0] == 0) | (actual[0] == x))


def _at_rounded_lambd(actual: Any, grad: Array, eps: float, x: Array, lambd: float) -> Array:
    return _rounds_to(lambd, np.abs(x), eps) & _between_slopes(actual, grad)


_SHRINKING: dict[str, Any] = dict(
    options=dict(lambd=[0.5, 0.3, 0.0, 2.0]),
    knees=lambda lambd: (-lambd, lambd),
    kinks=True,
    accepts_gradient=_at_rounded_lambd,
)
hardshrink = activation(reference.hardshrink, _SELECTING, accepts=_either_side_of_lambd, **_SHRINKING)
softshrink = activation(
    reference.softshrink,
    Formula(lambda x, lambd: lambd * (np.abs(x) > 0.99 * lambd), ulps=1, stored=True),
    rejects={"lambd is negative": lambda **_: dict(lambd=-0.5)},
    **_SHRINKING,
)


def _either_side_of_threshold(actual: Any, eps: float, x: Array, threshold: float, value: float) -> Array:
    is_value = np.abs(actual[0] - value) <= eps / 2 * abs(value)
    return _rounds_to(threshold, x, eps) & (is_value | (actual[0] == x))


def _at_rounded_threshold(
    actual: Any, grad: Array, eps: float, x: Array, threshold: float, **_: Any
) -> Array:
    return _rounds_to(threshold, x, eps) & _between_slopes(actual, grad)


@pointwise_op(
    reference.threshold,
    _SELECTING,
    dtypes=NUMBERS,
    options=dict(limit=[1.0, 0.3, -1.5], value=[0.0, 20.0, -0.7]),
    kinks=True,
    accepts=_either_side_of_threshold,
    accepts_gradient=_at_rounded_threshold,
)
def threshold(d: Draw, limit: float, value: float) -> Args:
    limit, value = _as_parameters(d, limit, value)
    return dict(x=with_knees(d, d.array(d.shape()), [limit]), threshold=limit, value=value)


@pointwise_op(
    reference.rrelu,
    Ulps(2),
    options=dict(slopes=[(1 / 8, 1 / 3), (0.25, 0.25), (0.0, 0.75)]),
    kinks=True,
    rejects={"the limits are the wrong way round": lambda **_: dict(lower=0.5, upper=0.25)},
)
def rrelu(d: Draw, slopes: tuple[float, float]) -> Args:
    return dict(x=d.array(d.shape()), lower=slopes[0], upper=slopes[1])


def _shared_within_groups(actual: Any, grad: Array, eps: float, x: Array, size: int, axis: int) -> Array:
    rows = np.moveaxis(x, axis, -1).shape
    found, groups = (np.moveaxis(a, axis, -1).reshape(*rows[:-1], -1, size) for a in (actual[0], x))
    right = subgradient_of_max([found], np.moveaxis(grad, axis, -1), eps, groups, -1)
    return np.moveaxis(np.broadcast_to(right, groups.shape).reshape(rows), -1, axis)


def _of_groups(test: Any) -> Any:
    return lambda x, size, axis: np.moveaxis(test(reference._in_groups(x, size, axis)), -1, axis)


@op(
    reference.maxout,
    _SELECTING,
    options=dict(size=[2, 3, 5], axis=[1, -1, 3]),
    accepts_gradient=_shared_within_groups,
    rejects={
        "the size does not divide the channels": lambda x, axis, **_: (
            dict(size=x.shape[axis] + 1) if x.size else None
        )
    },
    triggers={
        "the maximum is tied": _of_groups(
            lambda groups: (groups == groups.max(-1, keepdims=True)).sum(-1) > 1
        ),
        "a group is all below -1e38": _of_groups(lambda groups: groups.max(-1) < -1e38),
    },
)
def maxout(d: Draw, size: int, axis: int) -> Args:
    shape = list(d.dims(4))
    shape[axis] *= size
    return dict(x=d.array(tuple(shape)), size=size, axis=axis)
