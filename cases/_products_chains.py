"""Products of several factors, which may be multiplied out in any order."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.cases.kit import Accumulating
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.case import arrays_in
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference.base import Array
from opconform.reference.products import multi_dot


@dataclass(frozen=True)
class Chained(Accuracy):
    """A sum of products, whose partial products are stored in the case's dtype."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        bounds, stages = Accumulating().bounds(evaluation), len(arrays_in(evaluation.args)) - 1
        if not stages:
            return bounds
        stored = next(each for each in FORMAT.values() if each.eps == evaluation.storage_eps)
        # No partial product, in any order, is larger than this, nor is what multiplies it afterwards.
        ceilings = evaluation.magnitudes(_at_least_one, _at_least_one)
        return [
            replace(
                bound,
                tight=bound.tight + stages * (stored.eps / 2 * bound.terms + stored.subnormal * ceiling),
                terms=np.where(ceiling > stored.max, np.inf, bound.terms),
            )
            for bound, ceiling in zip(bounds, ceilings, strict=True)
        ]


def _at_least_one(array: Array) -> Array:
    return np.fmax(np.abs(array), 1)


def _poisoned(arrays: list[Array]) -> list[Array]:
    return [np.where(np.isfinite(array), 0.0, np.nan) for array in arrays]


def einsum_is_not_finite(actual: Any, eps: float, equation: str, operands: list[Array]) -> Array:
    """inf * (2 - 1) is inf, but inf * 2 - inf * 1 is NaN."""
    return ~np.isfinite(actual[0]) & np.isnan(np.einsum(equation, *_poisoned(operands))) & (len(operands) > 1)


def chain_is_not_finite(actual: Any, eps: float, arrays: list[Array]) -> Array:
    if len(arrays) > 2 and not all(array.size for array in arrays):
        # An empty sum is 0, which an infinite factor meets in some orders and not in others.
        return (np.isnan(actual[0]) | (actual[0] == 0)) & any(not np.isfinite(a).all() for a in arrays)
    return ~np.isfinite(actual[0]) & np.isnan(multi_dot(_poisoned(arrays))) & (len(arrays) > 2)
