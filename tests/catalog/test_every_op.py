"""What must hold for every declaration, with no framework involved."""

import itertools
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from catalog_cases import every_convention, every_op, trials_of, valid_trials

from opconform import reference
from opconform.cases.kit.case import arrays_in, map_arrays
from opconform.cases.kit.dtypes import FORMAT
from opconform.cases.kit.literal import case_text, parse_case
from opconform.cases.kit.values import ORDINARY, kinds_for
from opconform.checking.examples import vetted
from opconform.checking.selection import explicit_case
from opconform.findings.shrinking import is_valid
from opconform.judging.limits import limits_of
from opconform.judging.trial import Trial

pytestmark = every_op


def is_ordinary(trial):
    return not set(trial.case.kinds) & set(kinds_for(trial.case.dtype))


def test_reference_is_public_and_documented(op):
    assert getattr(reference, op.name) is op.reference
    assert op.definition


def test_cases_are_valid_under_every_convention(op):
    _, *others = every_convention(op)
    trials = valid_trials(op)
    for trial in [*trials, *(Trial(op, t.case, conventions) for conventions in others for t in trials[::5])]:
        assert trial.values.results is not None
        assert is_valid(trial), (case_text(trial.case), trial.conventions)


def test_cases_would_be_taken_as_a_users_examples(op):
    assert bool(op.domain) == bool(op.valid)
    examples = [trial.case.args for trial in valid_trials(op)[::9] if trial.case.dtype == op.dtypes[0]]
    assert vetted(replace(op, examples=examples)).notes == []
    for case in (trial.case for trial in valid_trials(op)[::9] if trial.arrays or "dtype" in trial.case.args):
        assert explicit_case(op, case.args).dtype == case.dtype


def test_invalid_cases_are_refused_by_the_reference(op):
    invalid = [trial for trial in trials_of(op) if trial.case.invalid]
    assert {trial.case.invalid for trial in invalid} == set(op.rejects)
    for trial in invalid:
        with pytest.raises((ValueError, TypeError, IndexError, AttributeError)):
            trial.values  # noqa: B018


def test_cases_survive_being_written_down(op):
    for trial in trials_of(op)[::7]:
        assert trial.varied(parse_case(case_text(trial.case))).request == trial.request, case_text(trial.case)


def test_reference_keeps_the_precision_that_it_is_given(op):
    for trial in [trial for trial in valid_trials(op) if trial.case.dtype == "float64" and trial.arrays][:20]:
        if any(array.dtype.kind == "f" for array in trial.arrays.values()):
            results = [*trial.values.results, *(trial.gradients.results if trial.gradients else ())]
            floats = {result.dtype for result in results if result.dtype.kind == "f"}
            assert floats <= {np.dtype(trial.values.wide)}, case_text(trial.case)


def test_every_pair_of_options_meets_on_ordinary_input(op):
    main = [
        t.case.origin.row.options for t in valid_trials(op) if t.case.dtype == op.dtypes[0] and is_ordinary(t)
    ]
    for first, second in itertools.combinations_with_replacement(op.options, 2):
        met = {repr((options[first], options[second])) for options in main}
        wanted = (
            [(v, v) for v in op.options[first]]
            if first == second
            else itertools.product(op.options[first], op.options[second])
        )
        assert {repr(pair) for pair in wanted} <= met


def test_every_kind_of_value_is_reached(op):
    got = {
        kind for trial in valid_trials(op) if trial.case.dtype == op.dtypes[0] for kind in trial.case.kinds
    }
    assert set(kinds_for(op.dtypes[0])) - set(op.without) <= got
    assert ORDINARY in got


def test_most_cases_are_not_trivial(op):
    trials = valid_trials(op)

    def informative(trial):
        outputs = [result for result in trial.values.results if result.size]
        return bool(outputs) and any(np.isfinite(result).any() for result in outputs)

    assert sum(map(is_ordinary, trials)) > len(trials) / 2
    assert sum(map(informative, trials)) > 0.7 * len(trials)
    sizes = [max(trial.case.size, sum(result.size for result in trial.values.results)) for trial in trials]
    assert np.median(sizes) >= 10


def test_bounds_do_not_accept_zeros(op):
    seen, vacuous = Counter(), Counter()
    for trial in filter(is_ordinary, valid_trials(op)):
        for side in filter(None, (trial.values, trial.gradients)):
            key = trial.case.dtype, side.is_gradient
            if seen[key] < 15:
                seen[key] += 1
                vacuous[key] += all(limits.vacuous for limits in limits_of(side))
    assert {key: count for key, count in vacuous.items() if count > seen[key] / 3} == {}


def slope_by_differences(values, weights, directions, step):
    def at(distance):
        moved = map_arrays(
            values.args,
            lambda label, a: np.asarray(a + distance * directions[label]) if label in directions else a,
        )
        results = values.on(moved).results
        return sum((w * r).sum() for w, r in zip(weights, results, strict=True) if w is not None)

    here = at(0)
    return (at(step) - here) / step, (here - at(-step)) / step


def test_gradient_matches_central_differences(op):
    if not op.differentiable or op.name == "stop_gradient":
        pytest.skip("has no gradient that differences would show")
    rng = np.random.default_rng(0)
    cases = [
        t.case
        for t in valid_trials(op)
        if t.case.dtype in FORMAT and is_ordinary(t) and 0 < t.case.size < 1500
        # Broadcasting makes ties, where a median has the same slope both ways and yet no derivative.
        if not (op.accepts_gradient and "broadcast" in t.case.kinds)
    ]
    cases = [
        replace(case, cotangent=3, layouts={}) for case in cases if case.dtype in ("float32", "float64")
    ][:60]
    for conventions in every_convention(op):
        compared = surrogates = 0
        for case in cases:
            trial = Trial(op, case, conventions)
            if op.surrogate_gradient and op.surrogate_gradient(**trial.values.args):
                surrogates += 1
                continue
            if trial.gradients is None or any(mask.any() for mask in trial.gradients.undefined()):
                continue
            weights = [None if g is None else g.astype(float) for g in trial.gradients.cotangents]
            inputs = arrays_in(trial.values.args)
            for label, gradient in zip(trial.gradients.labels, trial.gradients.results, strict=True):
                direction = rng.normal(size=gradient.shape) * np.maximum(np.abs(inputs[label]), 1e-3)
                try:
                    ahead, behind = slope_by_differences(trial.values, weights, {label: direction}, 1e-7)
                except np.linalg.LinAlgError:  # the step left the positive definite matrices
                    continue
                size = np.abs(gradient * direction).sum()
                noise = 1e-7 * sum(np.abs(r).sum() + 1 for r in trial.values.results if r.dtype.kind == "f")
                if abs(ahead - behind) <= 1e-4 * size + noise:  # smooth here
                    compared += 1
                    error = abs((ahead + behind) / 2 - (gradient * direction).sum())
                    assert error <= 1e-4 * size + noise, (label, conventions, case_text(case))
        assert compared >= 10 or surrogates == len(cases)
