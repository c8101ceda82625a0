"""A bound for ops that divide by a deviation."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference.base import Array

_ULPS_OF_THE_MEAN = 2


@dataclass(frozen=True)
class Standardized(Accuracy):
    """Values that differ only in their last bit leave Welford's algorithm no digit of their variance.

    It may come out as 0, and the result is then far beyond what any nearby input gives.
    """

    inner: Accuracy
    spread: Callable[..., Array]
    """`spread(**args)`: the deviation without eps, over the size of the mean, for each element of x."""

    @property
    def floor(self) -> float:
        return self.inner.floor

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        spread = self.spread(**evaluation.args)
        lost = (spread > 0) & (spread < _ULPS_OF_THE_MEAN * evaluation.eps)
        return [
            replace(bound, free=lost if np.shape(result) == lost.shape else lost.any())
            for bound, result in zip(self.inner.bounds(evaluation), evaluation.results, strict=True)
        ]

    def rough(self) -> Accuracy:
        return self.inner.rough()
