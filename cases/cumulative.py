"""Running products and extremes, and sums in the logarithmic domain."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from opconform.cases import _cumulative_answers as answers
from opconform.cases._reductions_accuracy import _random_walk
from opconform.cases._reductions_axes import ONE_AXIS, shape_and_axis
from opconform.cases._shape_arguments import MANY_TERMS
from opconform.cases._stepwise_accuracy import Stepwise
from opconform.cases.kit import ALL, Accumulating, Args, Draw, Exact, Op, bad_axis, op
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.reductions import _BAD_AXES, _OPTIONS, _TRIGGERS, _reduction
from opconform.reference import cumulative as reference
from opconform.reference._reductions_axes import Axes, reduced_count, with_kept_axes
from opconform.reference.base import Array

_LONGEST = 100_000


def _finite_size(values: Array) -> Array:
    return np.where(np.isfinite(values), np.abs(values), 0)


@dataclass(frozen=True)
class _LogSum(Accuracy):
    """The sum's relative error is the result's absolute one. A gradient is held to that of a softmax."""

    running: bool
    """Every partial sum is then rounded as a logarithm."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        x, axis, eps = evaluation.args["x"], evaluation.args["axis"], evaluation.eps
        count = max(reduced_count(x, axis), 1)
        walk, spread = _random_walk(count), 1 + np.log(count)
        if not evaluation.is_gradient:
            size = _finite_size(evaluation.results[0]) + spread
            return [Bound(eps * (walk * size if self.running else 2 * size + walk), 1, count * eps * size)]
        peak = np.maximum.accumulate(x, axis) if self.running else reference._peak(x, axis)
        (size,) = evaluation.magnitudes(cotangents=np.abs)
        exponent = _finite_size(x - peak) + spread
        ulps = walk * exponent if self.running else walk + 2 * exponent
        scale = np.fmax(evaluation.cotangent_scale, _finite_size(size))
        return [Bound(ulps * eps * size, scale, count * eps * size, size * exponent, count)]


def _large_results(function: Callable[..., Array]) -> dict[str, Callable[..., Array]]:
    def beyond(limit: int, **args: Any) -> Array:
        return _finite_size(function(**args)) > limit

    return {f"the result is beyond {limit} in size": partial(beyond, limit) for limit in (2, 16)}


def _has_kept_unit_axis(x: Array, axis: Axes, **_: Any) -> bool:
    shape = with_kept_axes(x.sum(axis), x, axis).shape
    return shape.count(1) > x.ndim - np.ndim(x.sum(axis))


logsumexp = op(
    reference.logsumexp,
    _LogSum(running=False),
    options=_OPTIONS,
    rejects=_BAD_AXES,
    triggers=_TRIGGERS
    | _large_results(reference.logsumexp)
    | {"a kept axis has length 1": _has_kept_unit_axis},
)(_reduction)


def _climbing(d: Draw, along: str, trend: str) -> Args:
    """In a long shuffled row, the late elements hardly ever change a running maximum."""
    shape, axis = shape_and_axis(d, along, most=_LONGEST)
    x = d.array(shape)
    if trend != "none":
        ranks = np.argsort(np.argsort(x.astype(np.float64), axis), axis) * (1 if trend == "up" else -1)
        x = np.take_along_axis(x, np.argsort(ranks + d.rng.uniform(0, 6, shape), axis), axis)
    return dict(x=x, axis=axis)


_RUNNING: dict[str, Any] = dict(
    options=dict(along=ONE_AXIS, trend=["none", "up", "down"]), rejects=bad_axis()
)
logcumsumexp = op(
    reference.logcumsumexp,
    _LogSum(running=True),
    triggers=_large_results(reference.logcumsumexp),
    **_RUNNING,
)(_climbing)


def _running_extreme(function: Callable[..., tuple[Array, Array]], subgradient: Any) -> Op:
    def leads_for_long(x: Array, axis: int) -> Array:
        return np.indices(x.shape, sparse=True)[axis] - function(x, axis=axis)[1] >= MANY_TERMS // 2

    return op(
        function,
        Exact(signed_zero=False),
        dtypes=ALL,
        accepts=answers.points_at_running_extreme,
        accepts_gradient=subgradient,
        triggers={"an element leads for 16 places": leads_for_long},
        **_RUNNING,
    )(_climbing)


cummax = _running_extreme(reference.cummax, answers.subgradient_of_cummax)
cummin = _running_extreme(reference.cummin, answers.subgradient_of_cummin)


@op(
    reference.cumulative_prod,
    Stepwise(
        lambda x, axis: np.abs(x).cumprod(axis), lambda x, axis: np.indices(x.shape, sparse=True)[axis] + 1
    ),
    gradient_accuracy=Accumulating(terms=lambda x, axis: 2 * x.shape[axis]),
    dtypes=ALL,
    options=dict(along=ONE_AXIS),
    accepts=answers.prefix_out_of_range,
    accepts_gradient=answers.row_out_of_range,
    rejects=bad_axis(),
    triggers={
        "a partial product can leave float16's range": lambda x, axis: (
            answers.widest_exponent_so_far(x * 1.0, axis) > 12
        ),
        "the size times the squared length passes 1e9": lambda x, axis: x.size * x.shape[axis] ** 2 > 1e9,
        "32 or more factors are multiplied": lambda x, axis: x.shape[axis] >= 32,
    },
)
def cumulative_prod(d: Draw, along: str) -> Args:
    shape, axis = shape_and_axis(d, along, most=_LONGEST)
    share = min(1, (6 if d.floating else 3) / max(shape[axis], 1))

    def in_range(values: Array) -> Array:
        """Most factors of a long product have to be near 1 in size."""
        if d.floating:
            return np.sign(values) * np.abs(values) ** share
        return np.where(d.rng.random(shape) < share, values, np.where(values < 0, -1, 1))

    return dict(x=d.array(shape, in_range), axis=axis)
