"""The expected measures against NumPy's own generators, and the bound against exact binomial tails."""

import numpy as np
import pytest
from scipy import stats

from opconform.cases._frequency_bound import FALSE_ALARM, deviation
from opconform.cases.kit.catalog import catalog
from opconform.reference import randomness
from opconform.settings import MOST_CASES

SIZE = 100_000
PROBS = np.resize([0.1, 0.9, 0.0, 0.5, 1.0], SIZE)
WEIGHTS = np.array([[1.0, 0.0, 3.0], [2.0, 2.0, 1.0]])
GENERATORS = {
    "dropout": (dict(x=np.ones(SIZE), p=0.2), lambda rng: rng.binomial(1, 0.8, SIZE) / 0.8),
    "normal": (dict(shape=(SIZE,), mean=3.0, std=2.0), lambda rng: rng.normal(3, 2, SIZE)),
    "uniform": (dict(shape=(SIZE,), low=2.0, high=7.0), lambda rng: rng.uniform(2, 7, SIZE)),
    "randperm": (dict(n=SIZE), lambda rng: rng.permutation(SIZE)),
    "bernoulli": (dict(probs=PROBS), lambda rng: rng.binomial(1, PROBS)),
    "categorical": (
        dict(weights=WEIGHTS, count=SIZE),
        lambda rng: np.stack([rng.choice(3, SIZE, p=row / row.sum()) for row in WEIGHTS]),
    ),
}


@pytest.mark.parametrize("name", GENERATORS)
def test_numpy_meets_the_expectations(name):
    op, (args, draw) = catalog()[name], GENERATORS[name]
    rng = np.random.default_rng(0)
    samples = [draw(rng), draw(rng), draw(np.random.default_rng(0)), draw(np.random.default_rng(1))]
    measures = op.measure(samples + samples[:1] * 2 * (name == "dropout"), **args)
    due = op.reference(**args)
    for got, expected in zip(measures[1:], due[1:], strict=True):
        np.testing.assert_allclose(got * 1.0, expected * 1.0, atol=0.006)
    possible = op.accepts(measures, 0.0, **op.signature.completed(args))[0]
    assert (possible | (measures[0] == due.sample)).all()


def test_normal_bins():
    below = stats.norm.cdf([-np.inf, *randomness.NORMAL_EDGES, np.inf])
    np.testing.assert_allclose(randomness.normal((1,)).shares, np.diff(below), rtol=1e-12)


def test_impossible_samples_are_refused():
    def possible(name, sample, **args):
        return catalog()[name].accepts([np.array(sample)], 0.0, **args)[0].tolist()

    assert possible("randperm", [1, 1, 0, 4], n=4) == [False, False, True, False]
    assert possible("categorical", [[1, 2], [3, 1]], weights=WEIGHTS) == [[False, True], [False, True]]
    assert possible("bernoulli", [1, 0, 2], probs=np.array([0, 1, 0.5])) == [False] * 3
    assert possible("dropout", [0.0], p=0.5, training=False) == [False]


@pytest.mark.parametrize("trials", [1, 30, 1000, 10**5, 10**7])
def test_a_right_frequency_leaves_its_bound_as_rarely_as_stated(trials):
    chance = np.array([1e-6, 0.0013, 0.1, 0.5, 0.97])
    reach = deviation(chance, trials)
    low, high = np.ceil(trials * (chance - reach)) - 1, np.floor(trials * (chance + reach))
    assert (stats.binom.cdf(low, trials, chance) + stats.binom.sf(high, trials, chance) < FALSE_ALARM).all()


def test_the_largest_run_stays_below_one_false_alarm_in_a_million():
    ops = [op for op in catalog().values() if op.measure]
    frequencies = 3 * max(catalog()["categorical"].options["classes"]) + 3
    targets, other_calls = 100, 10**5
    assert targets * len(ops) * (MOST_CASES + other_calls) * frequencies * FALSE_ALARM < 1e-6
