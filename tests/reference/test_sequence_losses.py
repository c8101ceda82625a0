import itertools

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from opconform.reference import sequence_losses as reference

LOGITS = np.random.default_rng(0).normal(size=(5, 1, 3))


def by_every_path(steps, labels, blank):
    probabilities = special.softmax(LOGITS[:steps, 0], 1)
    return -np.log(
        sum(
            probabilities[range(steps), path].prod()
            for path in itertools.product(range(3), repeat=steps)
            if [label for label, _ in itertools.groupby(path) if label != blank] == labels
        )
    )


def loss(steps, labels, **options):
    padded = np.array([[*labels, 0]])
    return reference.ctc_loss(LOGITS, padded, np.array([steps]), np.array([len(labels)]), **options)


@pytest.mark.parametrize(
    ("steps", "labels", "blank"),
    [(5, [1, 2], 0), (5, [0, 0, 1], 2), (3, [2, 2], 1), (4, [], 0), (1, [1], 0), (2, [1, 1], 0)],
)
def test_it_adds_up_every_path(steps, labels, blank):
    expected = by_every_path(steps, labels, blank)
    assert_allclose(loss(steps, labels, blank=blank, reduction="sum"), expected)
    assert_allclose(loss(steps, labels, blank=blank), expected / max(len(labels), 1))


def test_zero_infinity_drops_a_sample_without_a_path():
    assert loss(2, [1, 1], zero_infinity=True) == 0
