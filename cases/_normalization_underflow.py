"""A bound for ops in which the underflow of one term can be magnified."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation


@dataclass(frozen=True)
class Underflowing(Accuracy):
    inner: Accuracy
    gain: Callable[..., Any]
    """`gain(**args)`: how many times the smallest normal number a result may lose, per unit of cotangent."""

    @property
    def floor(self) -> float:
        return self.inner.floor

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        lost = evaluation.tiny * self.gain(**evaluation.args) * max(1.0, evaluation.cotangent_scale)
        return [replace(bound, tight=bound.tight + lost) for bound in self.inner.bounds(evaluation)]

    def rough(self) -> Accuracy:
        return self.inner.rough()
