import numpy as np
import pytest
from scipy import integrate

from opconform.reference import sequences as reference

rng = np.random.default_rng(0)
Y = rng.normal(size=(5, 3))


def test_differences_of_squares():
    squares = np.array([1, 4, 9])
    np.testing.assert_equal(reference.diff(squares), [3, 5])
    np.testing.assert_equal(reference.diff(squares, np.array([0]), np.array([16]), n=2), [2, 2, 2])
    np.testing.assert_equal(reference.diff(np.array([True, True, False])), [False, True])


@pytest.mark.parametrize("spacing", [dict(dx=0.3), dict(x=rng.normal(size=5)), dict(x=Y**3)])
@pytest.mark.parametrize("op", ["trapezoid", "cumulative_trapezoid"])
def test_integrals_match_scipy(op, spacing):
    np.testing.assert_allclose(
        getattr(reference, op)(Y, axis=0, **spacing),
        getattr(integrate, op)(Y, axis=0, **spacing),
        strict=True,
    )


def test_logspace_is_a_geometric_progression():
    np.testing.assert_equal(reference.logspace(3, -1, 3, base=2), [8, 2, 0.5])
    np.testing.assert_equal(reference.logspace(0, 1, 3, dtype="int32"), [1, 3, 10])
