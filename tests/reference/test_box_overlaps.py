import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import gradient

from opconform.reference import box_losses, box_overlaps

# They share 1/2 of a union of 15/2. Their hull is 5 by 5/2, and their centres are 2 and 1 apart.
A, B = np.array([[0.0, 0, 2, 2]]), np.array([[1.0, 1.5, 5, 2.5]])
IOU, V = 1 / 15, (2 / np.pi * (np.arctan(4) - np.pi / 4)) ** 2
DISTANCE, ALPHA = IOU - 5 / 31.25, V / (1 - IOU + V)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("generalized", IOU - 5 / 12.5), ("distance", DISTANCE), ("complete", DISTANCE - ALPHA * V)],
)
def test_a_worked_example(name, expected):
    overlap, loss = getattr(box_overlaps, f"{name}_box_iou"), getattr(box_losses, f"{name}_box_iou_loss")
    assert_allclose(overlap(A, np.vstack([B, A])), [[expected, 1]], atol=1e-7)
    assert_allclose(loss(A, B, eps=0), [1 - expected])
    assert loss(A[:0], B[:0], reduction="mean") == 0


def test_alpha_is_a_constant_in_the_gradient():
    def with_alpha_fixed(box):
        angle = np.arctan((box[2] - box[0]) / (box[3] - box[1]))
        v = (2 / np.pi * (np.arctan(4) - angle)) ** 2
        return box_overlaps.distance_box_iou(box[None], B).item() - ALPHA * v

    slopes = [(with_alpha_fixed(A[0] + h) - with_alpha_fixed(A[0] - h)) / 2e-6 for h in np.eye(4) * 1e-6]
    of_overlap = gradient(box_overlaps.complete_box_iou)(np.ones((1, 1)), A, B)[0]
    of_loss = gradient(box_losses.complete_box_iou_loss)(np.ones(1), B, A)[1]
    assert_allclose(of_overlap.sum((0, 1, 2)), slopes, atol=1e-7)
    assert_allclose(-of_loss.sum((0, 1)), slopes, atol=1e-7)
