import numpy as np
from numpy.testing import assert_allclose
from scipy import special, stats

from opconform.reference import likelihood_losses as reference


def test_kl_div_matches_scipy():
    p, q = np.array([[0.2, 0.8, 0], [0.5, 0.25, 0.25]]), np.array([[0.5, 0.5, 0], [0.1, 0.6, 0.3]])
    expected = special.rel_entr(p, q)
    assert_allclose(reference.kl_div(np.log(q), p, reduction="none"), expected)
    assert_allclose(reference.kl_div(np.log(q), p, reduction="batchmean"), expected.sum() / 2)
    assert_allclose(reference.kl_div(np.log(q), np.log(p), log_target=True), expected.mean())


def test_poisson_nll_loss_matches_scipy():
    rate, counts = np.array([0.5, 2, 30, 900]), np.array([0.0, 1, 40, 1000])
    exact = -stats.poisson.logpmf(counts, rate)
    partial = reference.poisson_nll_loss(rate - 0.25, counts, log_input=False, eps=0.25, reduction="none")
    assert_allclose(partial + 0.25, exact - special.gammaln(counts + 1))
    full = reference.poisson_nll_loss(np.log(rate), counts, full=True, reduction="none")
    assert_allclose(
        np.add(full, [0, 0, 1 / 480, 1 / 12000]), exact, atol=1e-7
    )  # Stirling's next term is 1 / 12 n


def test_gaussian_nll_loss_matches_scipy():
    x, target = np.random.default_rng(0).normal(size=(2, 2, 3))
    actual = reference.gaussian_nll_loss(
        x, target, np.array([[4.0], [0]]), full=True, eps=0.25, reduction="none"
    )
    assert_allclose(actual, -stats.norm.logpdf(target, x, [[2], [0.5]]))
