"""Accuracy classes: how far a result may be from the reference. docs/judging.md gives the theory."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np

from opconform.cases.kit.case import Args, map_arrays
from opconform.cases.kit.literal import repeated
from opconform.reference.base import Array

Change = Callable[[Array], Array]

_SUMMATION = 2.0
"""c in c * sqrt(n) * eps * sum of magnitudes."""
_PERIOD = 8191
_SPREAD = np.tile(np.random.default_rng(0).uniform(-0.5, 0.5, _PERIOD), 2)
_DIRECTIONS = _SPREAD + np.copysign(0.5, _SPREAD)


class Evaluation(Protocol):
    """The reference's results on one case: its outputs, or its gradients."""

    args: Args
    conventions: Mapping[str, str]
    is_gradient: bool
    results: list[Array]
    cotangent_scale: float

    @property
    def eps(self) -> float:
        """Of the arithmetic: float32's for the half-precision dtypes."""

    @property
    def tiny(self) -> float:
        """The arithmetic's smallest normal number."""

    @property
    def storage_eps(self) -> float: ...

    def grad(self) -> Any:
        """The cotangents, as a gradient formula takes them."""

    def on(self, changed: Args) -> "Evaluation": ...

    def returned(self, changed: Args | None = None) -> Any:
        """What the reference itself returns, before it is made into plain arrays."""

    def again(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]: ...

    def magnitudes(self, inputs: Change | None = None, cotangents: Change | None = None) -> list[Array]:
        """Like `again`, but absolute values are taken before broadcast axes are summed."""

    @property
    def fan_in(self) -> list[int]:
        """How many terms broadcasting sums into each element."""


@dataclass(frozen=True)
class Bound:
    """For one result. An error within `tight` passes."""

    tight: Any
    scale: Any = 0.0
    """An error below sqrt(eps) times this is only imprecise."""
    loose: Any = 0.0
    """So is an error below this."""
    terms: Any = 0.0
    """The size of the intermediates that a half-precision backward pass stores."""
    underflows: Any = 1
    """How many intermediates may underflow, each losing up to the smallest normal number."""
    free: Any = False
    """Elements that the analysis cannot bound, and that may be anything."""
    may_be_nan: Any = False


class Accuracy:
    @property
    def floor(self) -> float:
        """An error of this many ulps of the result is within the bound, which then need not be computed."""
        return _SUMMATION

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        raise NotImplementedError

    def for_gradient(self) -> "Accuracy":
        return self

    def rough(self) -> "Accuracy":
        """Cheaper to compute, and never wider."""
        return self


@dataclass(frozen=True)
class Exact(Accuracy):
    signed_zero: bool = True
    """False where IEEE 754 leaves the sign of a zero result open, as in `max`."""

    @property
    def floor(self) -> float:
        return 0.0

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        return [Bound(0.0) for _ in evaluation.results]

    def for_gradient(self) -> Accuracy:
        return _Routed()


def _summed(magnitude: Array, count: Any, eps: float, ulps: float = 0.0, scale: Any = 0.0) -> Bound:
    count = np.maximum(count, 1)
    return Bound(
        tight=(ulps + _SUMMATION * np.sqrt(count)) * eps * magnitude,
        # The size that a sum of these terms usually has, for when this one happens to cancel.
        scale=np.maximum(magnitude / np.sqrt(count), scale),
        loose=count * eps * magnitude,
        terms=magnitude,
        underflows=count,
    )


def allowing_both_infinities(
    bounds: list[Bound], evaluation: Evaluation, magnitudes: Callable[[Evaluation], list[Any]]
) -> list[Bound]:
    """Beside an infinite term, the finite ones may overflow to the other infinity."""
    if not any(np.isinf(result).any() for result in evaluation.results):
        return bounds
    finite = evaluation.on(
        map_arrays(evaluation.args, lambda _, x: np.where(np.isinf(x), x.dtype.type(0), x))
    )
    return [
        replace(bound, may_be_nan=np.isinf(result) & np.isfinite(size) & (size * evaluation.tiny > 4))
        for bound, result, size in zip(bounds, evaluation.results, magnitudes(finite), strict=True)
    ]


def _given(magnitude: Callable[..., Any], evaluation: Evaluation) -> list[Any]:
    given = magnitude(*[evaluation.grad()] if evaluation.is_gradient else [], **evaluation.args)
    return list(given) if isinstance(given, tuple) else [given] * len(evaluation.results)


@dataclass(frozen=True)
class _Routed(Accuracy):
    """The gradient of an exact op is a sum of the cotangents that selection routes to each element."""

    counted: bool = True

    def rough(self) -> Accuracy:
        return _Routed(counted=False)

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        magnitudes = evaluation.magnitudes(cotangents=np.abs)
        counts = evaluation.magnitudes(cotangents=np.ones_like) if self.counted else [1] * len(magnitudes)
        return [
            _summed(magnitude, count, evaluation.eps)
            for magnitude, count in zip(magnitudes, counts, strict=True)
        ]


@dataclass(frozen=True)
class Ulps(Accuracy):
    count: float = 4.0
    scale: float = 0.0
    """The op's natural scale, against which a loss of relative accuracy in a tail is only imprecise."""

    @property
    def floor(self) -> float:
        return self.count

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        eps, scale = evaluation.eps, self.scale * evaluation.cotangent_scale
        if not evaluation.is_gradient:
            several_steps = self.count > 1
            return [
                Bound(self.count * eps * np.abs(r), scale, underflows=several_steps)
                for r in evaluation.results
            ]
        pairs = zip(evaluation.magnitudes(), evaluation.fan_in, strict=True)
        return [_summed(magnitude, fan_in, eps, 2 * self.count, scale) for magnitude, fan_in in pairs]


@dataclass(frozen=True)
class Accumulating(Accuracy):
    """For sums of products. By default the reference itself, run on absolute values, gives the sum
    of the terms' magnitudes, and run on ones, their number.
    """

    terms: Callable[..., Any] | None = None
    """`terms(**args)`: the number of terms, for ops that average or weight them."""
    magnitude: Callable[..., Any] | None = None
    """`magnitude(**args)`, for ops that are not sums of products; for a gradient, `magnitude(grad, **args)`.

    A tuple gives one for each result.
    """
    counted: bool = True
    """Whether the reference is run on ones. Without that, a sum counts as short."""

    def rough(self) -> Accuracy:
        return replace(self, counted=False)

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        magnitudes = self._magnitudes(evaluation)
        counts: list[Any] = (
            evaluation.magnitudes(np.ones_like, np.ones_like) if self.counted else [1] * len(magnitudes)
        )
        least = self.terms(**evaluation.args) if self.terms else 1
        bounds = [
            _summed(magnitude, np.fmax(count, least), evaluation.eps)
            for magnitude, count in zip(magnitudes, counts, strict=True)
        ]
        return allowing_both_infinities(bounds, evaluation, self._magnitudes) if self.counted else bounds

    def _magnitudes(self, evaluation: Evaluation) -> list[Any]:
        return _given(self.magnitude, evaluation) if self.magnitude else evaluation.magnitudes(np.abs, np.abs)

    def for_gradient(self) -> Accuracy:
        return Accumulating()


@dataclass(frozen=True)
class Conditioned(Accuracy):
    """A backward-stable kernel gives the exact result of inputs that are a few ulps off."""

    ulps: float = 8.0
    scale: float = 0.0
    """As for `Ulps`."""
    terms: Callable[..., Any] | None = None
    """`terms(**args)`: the length of the sums inside the op."""
    centre: Callable[..., Args] | None = None
    """`centre(**args)`: replacements that leave the result alone, such as logits less their maximum."""
    magnitude: Callable[..., Any] | None = None
    """As for `Accumulating`: the size of terms that cancel in the op's defining formula."""
    stored: bool = False
    """Intermediates are stored in the case's dtype, as in an op that is composed of others."""
    nudges: int = 8

    @property
    def floor(self) -> float:
        return self.ulps

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        eps = evaluation.storage_eps if self.stored else evaluation.eps
        count = self.terms(**evaluation.args) if self.terms else 1
        sums = _SUMMATION * np.sqrt(count) * evaluation.eps
        sizes = evaluation.magnitudes()
        if self.magnitude:
            sizes = [np.fmax(*pair) for pair in zip(sizes, _given(self.magnitude, evaluation), strict=True)]
        bounds = []
        for result, size, (by_inputs, by_cotangents) in zip(
            evaluation.results, sizes, self._movements(evaluation, eps), strict=True
        ):
            # Movement under the cotangents, in units of eps, is the size of the terms that cancel.
            terms = size + by_cotangents / eps
            tight = self.ulps * (by_inputs + eps * terms) + sums * terms
            scale = np.maximum(
                _slice_maximum(result, evaluation.args), self.scale * evaluation.cotangent_scale
            )
            bounds.append(Bound(tight, scale, count * evaluation.eps * terms, terms, np.maximum(count, 1)))
        return bounds

    def for_gradient(self) -> Accuracy:
        return replace(self, magnitude=None)

    def rough(self) -> Accuracy:
        return replace(self, nudges=1)

    def _movements(self, evaluation: Evaluation, eps: float) -> list[tuple[Array, Any]]:
        if self.centre:
            evaluation = evaluation.on(self.centre(**evaluation.args))

        def furthest(role: str) -> list[Array]:
            moves = [np.zeros(np.shape(result)) for result in evaluation.results]
            for number in range(self.nudges):
                nudged = evaluation.again(**{role: _nudge(number, eps)})
                for i, (moved, result) in enumerate(zip(nudged, evaluation.results, strict=True)):
                    if moved.shape == result.shape and moved.dtype.kind == "f":
                        moves[i] = np.fmax(moves[i], np.abs(moved - result))
            return moves

        by_cotangents = furthest("cotangents") if evaluation.is_gradient else [0.0] * len(evaluation.results)
        return list(zip(furthest("inputs"), by_cotangents, strict=True))


def _nudge(number: int, eps: float) -> Change:
    """Each odd nudge is the opposite of the one before, so that both sides of any jump are reached."""
    start, step = number // 2 * 2003, eps * (-1) ** number

    def change(array: Array) -> Array:
        nonlocal start
        first, start = start % _PERIOD, start + array.size
        directions = _DIRECTIONS[first : first + min(array.size, _PERIOD)]
        directions = (
            repeated(directions, array.shape) if array.size > _PERIOD else directions.reshape(array.shape)
        )
        return array + array * (step * directions)

    return change


def _slice_maximum(result: Array, args: Args) -> Any:
    sizes = np.where(np.isfinite(result), np.abs(result), 0)
    axis, first = args.get("axis"), next(iter(args.values()))
    along_axis = isinstance(axis, int) and result.ndim and np.shape(first) == result.shape
    return sizes.max(axis if along_axis else None, keepdims=True, initial=0)
