"""The accuracy of ops that are backward stable in the norm of a whole matrix."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.cases._linalg_matrices import largest
from opconform.cases.kit.accuracy import Accuracy, Bound, Change, Evaluation
from opconform.cases.kit.case import arrays_in
from opconform.cases.kit.dtypes import FORMAT, Format
from opconform.reference.base import Array

SVD_ULPS = 64.0
"""LAPACK's iteration for singular vectors stops at up to 50 eps."""
_LEAST_STEP = 2.0**-40
"""A shorter step would drown in the reference's own rounding."""
_DIRECTIONS = np.random.default_rng(0).uniform(-1, 1, (4, 4093))


def arithmetic(evaluation: Evaluation) -> Format:
    return next(each for each in FORMAT.values() if each.eps == evaluation.eps)


def _nudge(number: int, step: float, least: float) -> Change:
    start = 0

    def change(array: Array) -> Array:
        nonlocal start
        start += array.size
        directions = _DIRECTIONS[number].take(np.arange(start - array.size, start), mode="wrap")
        return array + step * np.fmax(largest(array), least) * directions.reshape(array.shape)

    return change


@dataclass(frozen=True)
class Normwise(Accuracy):
    """Elimination and rotations give the exact result of matrices whose every element is off by a few
    ulps of the largest one. So all the elements of one result share a bound.
    """

    ulps: float = 8.0
    core: int = 2
    """The number of axes that the result of one matrix has."""
    magnitude: Callable[..., Any] | None = None
    """`magnitude(**args)`: for each result, the size of the terms that cancel in it."""
    gradient_magnitude: Callable[..., Any] | None = None
    """`gradient_magnitude(grad, **args)`, likewise."""
    reach: Callable[..., Any] | None = None
    """`reach(**args)`: the size of the forward pass's intermediates, if they can exceed the result."""
    nudges: int = len(_DIRECTIONS)

    def rough(self) -> Accuracy:
        return replace(self, nudges=1, reach=None)

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        eps, args, arrays = evaluation.eps, evaluation.args, arrays_in(evaluation.args).values()
        n = max(1, *next(iter(arrays)).shape[-2:])
        core = 2 if evaluation.is_gradient else self.core
        cancelling = self._cancelling(evaluation)
        reach = max(largest(each, np.ndim(each)).item() for each in arrays)
        reach = max(reach, np.nanmax(self.reach(**args), initial=0)) if self.reach else reach
        bounds = []
        for result, movement in zip(evaluation.results, self._movements(evaluation), strict=True):
            size = np.fmax(largest(result, core), cancelling)
            tight = (self.ulps + 2 * n**0.5) * (largest(movement, core) + eps * size)
            # The first: the reference overflowed. The second: the gradient is about to jump.
            free = largest(~np.isfinite(movement), core).astype(bool)
            free |= evaluation.is_gradient & (tight > size / 4) & (size > 0)
            terms = 4 * n * np.fmax(size, reach)
            bounds.append(Bound(tight, size, 30 * tight, terms, underflows=n, free=free))
        return bounds

    def _cancelling(self, evaluation: Evaluation) -> Any:
        if evaluation.is_gradient:
            return (
                self.gradient_magnitude(evaluation.grad(), **evaluation.args)
                if self.gradient_magnitude
                else 0
            )
        return self.magnitude(**evaluation.args) if self.magnitude else 0

    def _movements(self, evaluation: Evaluation) -> list[Array]:
        step, least = max(evaluation.eps, _LEAST_STEP), evaluation.tiny / evaluation.eps
        moves = [np.zeros(result.shape) for result in evaluation.results]
        for number in range(self.nudges):
            nudged = evaluation.again(_nudge(number, step, least), _nudge(number - 1, step, least))
            for move, moved, result in zip(moves, nudged, evaluation.results, strict=True):
                np.maximum(move, np.abs(moved - result) * (evaluation.eps / step), out=move)
        return moves
