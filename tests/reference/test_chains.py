import numpy as np
import pytest
from scipy import special

from opconform import reference
from opconform.adapters.operators import OPERATORS
from opconform.cases.kit.catalog import catalog

X, Y, Z = np.array([[0.5, 2.0, 3.0]]), np.array([[-1.0, 0.25, -4.0], [2.0, -3.0, 1.0]]), np.array([1.5])


def test_chain_is_the_composition_of_its_steps():
    steps = [
        ("multiply", "x", "y"),
        ("exp", "t0"),
        ("add", "t0", "z"),
        ("softmax", "t2"),
        ("sum", "y"),
        ("divide", "t3", "t4"),
    ]
    expected = special.softmax(X * Y[:1] + Z, -1) / -4.75
    np.testing.assert_allclose(reference.chain(X, Y[:1], Z, steps=steps), expected)


def test_where_that_selects_nothing_gives_the_other_branch():
    np.testing.assert_array_equal(reference.chain(X, Y, Z, steps=[("where", "x", "y", 1e6)]), Y)


def test_spliced_graphs_are_a_chain_of_two():
    np.testing.assert_allclose(
        reference.splice_graphs(X, Y, first="add", second="sigmoid"), special.expit(X + Y)
    )


@pytest.mark.parametrize("name", OPERATORS)
def test_an_operator_can_express_every_case_of_its_op(name):
    signature = catalog()[name].signature
    assert set(signature.names) == set(signature.positional)
