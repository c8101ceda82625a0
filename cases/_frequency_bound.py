"""How far a measured frequency may be from its probability. docs/behaviour.md gives the theory."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation

FALSE_ALARM = 1e-18
"""The chance, at most, that a right generator puts one frequency outside its bound."""


def deviation(chance: Any, trials: float) -> Any:
    """Bernstein's inequality for the mean of that many independent events, solved for the distance."""
    reach = math.log(2 / FALSE_ALARM) / max(trials, 1)
    return reach / 3 + np.sqrt((reach / 3) ** 2 + 2 * reach * chance * (1 - chance))


@dataclass(frozen=True)
class Frequencies(Accuracy):
    coarseness: Callable[..., float] = lambda **_: 1.0
    """`coarseness(**args)`: the probability, in eps, that rounding can move across a bin's edge."""
    counted: float = 1.0
    """The least part of a sample that `shares` count."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        sample, *frequencies = evaluation.results
        size, calls = sample.size, evaluation.args["calls"]
        # A bin has two edges, and a pair two elements.
        rounding = 4 * evaluation.storage_eps * self.coarseness(**evaluation.args)

        def bound(chance: Any, trials: float) -> Bound:
            nearest_to_even = np.clip(0.5, chance - rounding, chance + rounding)
            return Bound(rounding + deviation(np.clip(nearest_to_even, 0, 1), trials))

        # Rows of three have the fewest pairs for their size.
        trials = (self.counted * size * calls, size * calls / 3, size, size)
        scaled = Bound((2 * evaluation.storage_eps + 16 * evaluation.eps) * np.abs(sample))
        exact = [Bound(0.0) for _ in frequencies[len(trials) :]]
        return [scaled, *map(bound, frequencies, trials), *exact]
