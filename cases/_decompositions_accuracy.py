"""How far the factors of a matrix may be from the reference's before their properties are tested."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from opconform.cases._decompositions_answers import tolerance
from opconform.cases._linalg_accuracy import arithmetic
from opconform.cases._linalg_matrices import largest
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference.base import Array


@dataclass(frozen=True)
class Factors(Accuracy):
    """Each factor is right to some ulps of its largest element, which for a spectrum is the whole theory.
    The vectors turn by that much times the norm over the gap, and a gradient with them.
    """

    ulps: float
    separation: Callable[..., tuple[Array, Array]] | None = None
    """`separation(**args)`: the norm and the gap."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        x = evaluation.args["x"]
        relative, n = tolerance(self.ulps, evaluation.eps, x), max(1, *x.shape[-2:])
        overflows = largest(x) > arithmetic(evaluation).max / (4 * n)
        if evaluation.is_gradient:
            assert self.separation
            norm, gap = self.separation(**evaluation.args)
            # Below the smallest normal number, the spacing of numbers stops shrinking.
            turn = relative * (norm + evaluation.tiny / evaluation.eps) / gap
            size = largest(evaluation.results[0])
            return [Bound(turn * size, size, terms=4 * n * size, free=overflows | ~(turn < 0.03))]
        bounds = []
        for result in evaluation.results:
            is_spectrum = result.ndim < x.ndim
            size = largest(result, 1 if is_spectrum else 2)
            free: Any = overflows[..., 0] if is_spectrum else overflows
            bounds.append(Bound(relative * size, size, underflows=n, free=free))
        return bounds
