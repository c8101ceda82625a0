import numpy as np
import pytest
from scipy import stats

from opconform.reference import moments as reference

rng = np.random.default_rng(0)
X = rng.normal(size=(3, 7))


def test_nan_is_skipped():
    x = np.array([[1, np.nan, 5], [np.nan] * 3])
    np.testing.assert_equal(reference.nansum(x, axis=1), [6, 0])
    with np.errstate(invalid="ignore"):
        np.testing.assert_equal(reference.nanmean(x, axis=1, keepdims=True), [[3], [np.nan]])


@pytest.mark.parametrize("correction", [0, 1, 2])
@pytest.mark.parametrize("fweights", [None, rng.integers(1, 4, 7)])
@pytest.mark.parametrize("aweights", [None, rng.uniform(0.5, 2, 7)])
def test_cov_matches_numpy(correction, fweights, aweights):
    for x in (X, X[0]):
        np.testing.assert_allclose(
            reference.cov(x, fweights, aweights, correction=correction),
            np.cov(x, ddof=correction, fweights=fweights, aweights=aweights),
            rtol=1e-13,
            strict=True,
        )


def test_corrcoef_matches_scipy():
    expected = [[stats.pearsonr(a, b).statistic for a in X] for b in X]
    np.testing.assert_allclose(reference.corrcoef(X), expected, rtol=1e-13)
