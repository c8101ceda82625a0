import numpy as np
from numpy.testing import assert_allclose

from opconform.reference import segmentation_losses as reference


def test_dice_loss_on_a_worked_example():
    probabilities = np.array([[[0.75, 0.25], [0.5, 0.5]], [[1, 0], [0, 1]]])
    actual = reference.dice_loss(probabilities, np.array([[0, 1], [0, 1]]), eps=1)
    assert_allclose(actual, ((1 - 2.5 / 5) + (1 - 4 / 5)) / 2)
