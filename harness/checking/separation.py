"""Finds the smallest input that tells two conventions apart, from the reference alone."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from opconform.adapters.execution import unpack
from opconform.cases.kit.case import Case
from opconform.cases.kit.declaration import Op
from opconform.cases.kit.generation import rounds
from opconform.cases.kit.literal import nested_text, number_texts, value_text
from opconform.cases.kit.plan import PROFILES
from opconform.checking.selection import explicit_case
from opconform.findings.shrinking import Shrinker, is_valid
from opconform.judging.evaluation import Side, rounded
from opconform.judging.trial import Trial
from opconform.reference.base import Array
from opconform.reports.model import Separation

_TRIES = 300
_STARTS = 2
_SAMPLE = 40


def _differ(one: Side, other: Side, tolerance: float) -> bool:
    if one.packed == other.packed:
        return False
    if [each[:2] for each in one.packed] != [each[:2] for each in other.packed]:
        return True
    pairs = zip(one.packed, other.packed, strict=True)
    return not all(
        np.allclose(unpack(*a), unpack(*b), tolerance, tolerance**2, equal_nan=True) for a, b in pairs
    )


def _text(array: Array) -> str:
    return nested_text(number_texts(array), array.shape) if array.size else f"[] of shape {array.shape}"


def _result_text(side: Side, with_dtype: bool) -> str:
    texts = [
        _text(rounded(r, dtype)) + f" ({dtype})" * with_dtype
        for r, dtype in zip(side.results, side.dtypes, strict=True)
    ]
    return "gradient " * side.is_gradient + ", ".join(texts)


def _separation(
    op: Op, cases: Iterable[Case], keyword: str, first: str, second: str, tolerance: float
) -> Separation | None:
    def under(variant: str, case: Case) -> Trial:
        return Trial(op, case, op.signature.default_conventions | {keyword: variant})

    def differing(trial: Trial) -> tuple[Side, Side] | None:
        other = under(second, trial.case)
        if not is_valid(trial) or not is_valid(other):
            return None
        if _differ(trial.values, other.values, tolerance):
            return trial.values, other.values
        gradients = trial.gradients, other.gradients
        return (
            (gradients[0], gradients[1])
            if gradients[0] and gradients[1] and _differ(gradients[0], gradients[1], tolerance)
            else None
        )

    starts = itertools.islice(filter(differing, (under(first, case) for case in cases)), _STARTS)
    shrunk = [
        Shrinker(start, lambda trial: differing(trial) is not None, _TRIES).shrink() for start in starts
    ]
    if not shrunk:
        return None
    trial = min(shrunk, key=lambda each: each.case.size)
    sides = differing(trial)
    assert sides
    defaults = op.signature.defaults
    shown = {
        k: v
        for k, v in trial.case.args.items()
        if k not in defaults or value_text(v) != value_text(defaults[k])
    }
    dtypes_differ = sides[0].dtypes != sides[1].dtypes
    arguments = ", ".join(f"{name}={value_text(value, _text)}" for name, value in shown.items())
    return Separation(
        keyword,
        arguments + f" in {trial.case.dtype}" * (trial.case.dtype != "float32"),
        {first: _result_text(sides[0], dtypes_differ), second: _result_text(sides[1], dtypes_differ)},
    )


def separations(op: Op, in_use: dict[str, Sequence[str]]) -> Iterator[Separation]:
    """For each pair of the given variants of each convention."""
    pairs = [
        (keyword, *pair)
        for keyword, variants in in_use.items()
        for pair in itertools.combinations(variants, 2)
    ]
    if not pairs:
        return

    @cache
    def plainest_first(dtype: str, most: int | None) -> list[Case]:
        examples = (case for args in op.examples if (case := explicit_case(op, args)).dtype == dtype)
        drawn = itertools.chain(examples, next(rounds(op, [dtype], 0, PROFILES["quick"])))
        cases = [replace(c, layouts={}) for c in itertools.islice(drawn, most) if not c.invalid and c.size]
        return sorted(cases, key=lambda case: (not _is_finite(case), case.size))

    def apart_by(tolerance: float, keyword: str, first: str, second: str) -> Separation | None:
        main, *others = op.dtypes
        samples = [(main, _SAMPLE), (main, None), *((d, most) for most in (_SAMPLE, None) for d in others)]
        tries = (_separation(op, plainest_first(*s), keyword, first, second, tolerance) for s in samples)
        return next(filter(None, tries), None)

    with np.errstate(all="ignore"):
        # A difference that the eye can see is best. Failing that, any at all.
        found = [apart_by(1e-3, *pair) or apart_by(1e-13, *pair) for pair in pairs]
    yield from filter(None, found)


def _is_finite(case: Case) -> bool:
    return all(np.isfinite(array).all() for array in case.arrays.values())
