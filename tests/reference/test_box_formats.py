import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from opconform.reference import box_formats as reference

BOX = dict(xyxy=[1.0, 2, 5, 12], xywh=[1.0, 2, 4, 10], cxcywh=[3.0, 7, 4, 10])


@pytest.mark.parametrize(("first", "second"), list(itertools.product(BOX, repeat=2)))
def test_one_box_in_every_format(first, second):
    box = np.array(BOX[first])
    assert_array_equal(reference.box_convert(box, in_format=first, out_format=second), BOX[second])
    assert reference.box_area(box, format=first) == 40


def test_a_mask_s_box_includes_its_last_pixel():
    masks = np.zeros((2, 4, 6), bool)
    masks[0, 1:3, 2:5] = True
    assert_array_equal(reference.masks_to_boxes(masks), [[2, 1, 4, 2], [0, 0, 0, 0]])
