"""A bound for sums of products whose factors have signs that matter."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation, _summed, allowing_both_infinities


@dataclass(frozen=True)
class Stepwise(Accuracy):
    """Like `Accumulating`, but the inputs keep their signs, so a gradient must leave its terms unsummed."""

    magnitude: Callable[..., Any]
    """`magnitude(**args)`: the sum of the sizes of each result's terms."""
    terms: Callable[..., Any]
    """`terms(**args)`: how many there are, at most."""
    stored: float = 0.0
    """The ulps that each term loses in intermediates of the case's dtype."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        count, ulps = self.terms(**evaluation.args), self.stored * evaluation.storage_eps / evaluation.eps
        if not evaluation.is_gradient:
            bound = _summed(self.magnitude(**evaluation.args), count, evaluation.eps, ulps)
            return allowing_both_infinities([bound], evaluation, lambda each: [self.magnitude(**each.args)])
        pairs = zip(evaluation.magnitudes(cotangents=np.abs), evaluation.fan_in, strict=True)
        return [
            _summed(size, np.max(count, initial=1) * fan_in, evaluation.eps, ulps) for size, fan_in in pairs
        ]
