"""Makes a failing case small and plain, by trying simpler ones and keeping each that still fails."""

from collections.abc import Callable, Iterable

from opconform.cases.kit.case import Case
from opconform.findings import simpler_structure as structure
from opconform.findings import simpler_values as values
from opconform.judging.trial import Trial

Simplification = Callable[[Trial], Iterable[Case]]

_REDRAWS = 60
_ORDER: tuple[Simplification, ...] = (
    structure.own_simpler,
    structure.plainer_calls,
    structure.sliced,
    structure.fewer_axes,
    structure.plainer_options,
    values.ordinary_parts,
    values.rounder_numbers,
    structure.plainer_calls,
)


def is_valid(trial: Trial) -> bool:
    try:
        args = trial.values.args
        if trial.op.valid and not trial.op.valid(**args):
            return False
        return bool(trial.request) and (trial.gradients is None or bool(trial.gradients.results))
    except Exception:  # a reference may refuse invalid input in any way
        return False


def _result_size(trial: Trial) -> int:
    return sum(result.size for result in trial.values.results)


class Shrinker:
    def __init__(self, trial: Trial, still_fails: Callable[[Trial], bool], tries: int) -> None:
        self.best, self._still_fails, self._tries = trial, still_fails, tries
        self._seen = {hash(trial.request)}

    def shrink(self) -> Trial:
        if self.best.case.invalid:
            # No reference says whether a slice of an invalid case is still invalid in the same way.
            self._exhaust(values.ordinary_parts)
            return self.best
        self._exhaust(structure.own_simpler)
        self._exhaust(structure.plainer_calls)
        self._exhaust(structure.sliced)
        if self.best.case.size > 8 and self.best.case.origin:
            tries, self._tries = self._tries, min(self._tries, _REDRAWS)
            self._exhaust(structure.redrawn_smaller)
            self._tries += tries - min(tries, _REDRAWS)
        for _ in range(3):
            if not sum(self._exhaust(simplification) for simplification in _ORDER):
                break
        return self.best

    def _exhaust(self, simplification: Simplification) -> bool:
        before = self.best
        while self._tries > 0 and any(map(self._try, simplification(self.best))):
            pass
        return self.best is not before

    def _try(self, case: Case) -> bool:
        if self._tries <= 0:
            return False
        trial = self.best.varied(structure.with_fitting_layouts(case))
        if not (case.invalid or is_valid(trial)) or hash(trial.request) in self._seen:
            return False
        if not case.invalid and _result_size(trial) > max(_result_size(self.best), 64):
            return False
        self._seen.add(hash(trial.request))
        self._tries -= 1 + trial.case.size // 20_000
        if self._still_fails(trial):
            self.best = trial
        return self.best is trial
