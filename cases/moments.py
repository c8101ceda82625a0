"""Sums and means that skip NaN, and second moments of several variables."""

from typing import Any

import numpy as np

from opconform.cases._covariance_accuracy import Covariance
from opconform.cases._missing_values import with_holes
from opconform.cases.kit import FLOATS, Accumulating, Args, Draw, Ulps, op
from opconform.cases.kit.values import ORDINARY
from opconform.cases.reductions import _REDUCING, _TRIGGERS, _count, _reduction
from opconform.reference import moments as reference
from opconform.reference.base import Array


def _reduction_with_holes(d: Draw, along: str, keepdims: bool) -> Args:
    args = _reduction(d, along, keepdims=keepdims)
    return args | dict(x=with_holes(d, args["x"]))


def _is_long_sum(x: Array, **args: Any) -> Array:
    return reference.nansum(np.maximum(np.abs(x), 1), **args) > 6e4


nansum = op(reference.nansum, Accumulating(), **_REDUCING)(_reduction_with_holes)
nanmean = op(
    reference.nanmean,
    Accumulating(terms=_count),
    # Taking the inputs for ones, as the bound of a sum does, would fill the holes.
    gradient_accuracy=Ulps(),
    **_REDUCING
    | dict(dtypes=FLOATS, triggers=_TRIGGERS | {"the sum or the count can pass 60000": _is_long_sum}),
)(_reduction_with_holes)


def _observations(d: Draw, variables: str) -> Array:
    rows, columns = d.dims(2, least=[1, 0], most=[40, 100_000])
    if 1 < columns < 4:
        columns += 3
    x = d.array((columns,) if variables == "vector" else (rows, columns))
    if variables == "related" and d.floating and d.kind == ORDINARY:
        x = d.cast(x.astype(np.float64) + 2 * x[:1].astype(np.float64))
    return x


def _has_no_freedom(**args: Any) -> bool:
    sample = reference._sample(**args)
    return not sample.freedom > 2**-6 * sample.weights.sum()


def _of_either(variables: Array) -> Array:
    """The results that any of the masked variables goes into."""
    return (variables | variables[:, None]).squeeze()


def _leaves_float16(x: Array, **args: Any) -> Array:
    deviations, weights, _ = reference._sample(x, **args)
    squares, sizes = deviations**2 @ weights, np.maximum(np.abs(np.atleast_2d(x)), 1) @ weights
    return _of_either((np.maximum(squares, sizes) > 2**15) | (squares < 2**-10 * weights.sum()))


def _sum_leaves_int64(x: Array, **args: Any) -> Array:
    return _of_either(np.abs(np.atleast_2d(x) * 1.0) @ reference._sample(x, **args).weights >= 2**62)


def _not_finite_after_infinity(actual: Any, eps: float, x: Array, **_: Any) -> Array:
    """An infinite observation has no deviation, so the order of the steps decides between inf and NaN."""
    return ~np.isfinite(actual[0]) & _of_either(np.isinf(np.atleast_2d(x)).any(1))


def _mean_dominates(x: Array, **args: Any) -> Array:
    deviations, weights, _ = reference._sample(x, **args)
    spread, level = np.abs(deviations) @ weights, np.abs(np.atleast_2d(x * 1.0)) @ weights
    if "correction" not in args:
        return _of_either(level > 2 * spread)
    return (np.outer(level, level) > 4 * np.outer(spread, spread)).squeeze()


_SECOND_MOMENTS: dict[str, Any] = dict(
    dtypes=(*FLOATS, "int32", "int64"),
    accepts=_not_finite_after_infinity,
    triggers={
        "the mean is larger than the spread": _mean_dominates,
        "a sum or a square can leave float16's range": _leaves_float16,
        "a sum can leave int64's range": _sum_leaves_int64,
        "there is one observation": lambda x, **_: x.shape[-1] == 1,
    },
)
_VARIABLES = dict(variables=["unrelated", "related", "vector"])
_THREE_AXES = {"x has three axes": lambda x, **_: dict(x=np.stack([np.atleast_2d(x)] * 2))}


def _spoilt(name: str, change: Any) -> Any:
    return lambda **args: None if args[name] is None else {name: change(args[name])}


@op(
    reference.cov,
    Covariance(normalised=False),
    options=_VARIABLES | dict(weights=["none", "fweights", "aweights", "both"], correction=[1, 0, 2]),
    undefined=_has_no_freedom,
    rejects=_THREE_AXES
    | {
        "a weight is negative": _spoilt("fweights", lambda weights: np.append(weights[1:], -1)),
        "a weight is missing": _spoilt("aweights", lambda weights: weights[1:]),
    },
    **_SECOND_MOMENTS,
)
def cov(d: Draw, variables: str, weights: str, correction: int) -> Args:
    x = _observations(d, variables)
    count, args = x.shape[-1], dict(x=x, correction=correction)
    if count and weights in ("fweights", "both"):
        args["fweights"] = np.append(d.rng.integers(0, 5, count - 1), d.rng.integers(1, 5))
    if count and weights in ("aweights", "both") and d.floating:
        args["aweights"] = d.cast(d.rng.uniform(0.25, 2, count))
    return args


def _has_constant_variable(x: Array) -> Array:
    """Integers count as the float32 numbers that the result is computed from."""
    rows = np.atleast_2d(x if x.dtype.kind == "f" else x.astype(np.float32))
    return _of_either((rows == rows[:, :1]).all(1))


def _almost_in_line(x: Array) -> Array:
    sizes = np.abs(np.atleast_2d(reference.corrcoef(x)))
    return (sizes - np.eye(len(sizes)) > 0.99).squeeze()


@op(
    reference.corrcoef,
    Covariance(normalised=True),
    options=dict(variables=["unrelated", "related", "unrelated", "vector"]),
    undefined=_has_constant_variable,
    rejects=_THREE_AXES,
    **_SECOND_MOMENTS
    | dict(triggers=_SECOND_MOMENTS["triggers"] | {"two variables are almost in line": _almost_in_line}),
)
def corrcoef(d: Draw, variables: str) -> Args:
    return dict(x=_observations(d, variables))
