"""1 less a variant of the IoU, for each box and the target in its row. Boxes have a positive size.

The mean of no boxes is 0.
"""

from functools import partial

import numpy as np

from opconform.reference import _box_penalties as penalties
from opconform.reference._reduction import per_loss, reduced, require_same_shape
from opconform.reference.base import Array, gradient_of


def _loss(variant: penalties.Variant, boxes: Array, target: Array, reduction: str, eps: float) -> Array:
    penalties.check_proper(boxes, target)
    require_same_shape(boxes, target)
    losses = 1 - variant(boxes, target, eps, eps)[0][:, 0]
    return reduced(losses, "sum" if reduction == "mean" and not losses.size else reduction)


def _gradients(
    variant: penalties.Variant,
    grad: Array,
    boxes: Array,
    target: Array,
    *,
    reduction: str = "none",
    eps: float = 1e-7,
) -> tuple[Array, ...]:
    each = -per_loss(grad, len(boxes), reduction)[..., None]
    return tuple(each * np.stack(variant(*pair, eps, eps)[1]) for pair in ((boxes, target), (target, boxes)))


def generalized_box_iou_loss(
    boxes: Array, target: Array, *, reduction: str = "none", eps: float = 1e-7
) -> Array:
    """1 - `generalized_box_iou` of each row's two boxes, with `eps` added to every divisor."""
    return _loss(penalties.generalized, boxes, target, reduction, eps)


def distance_box_iou_loss(
    boxes: Array, target: Array, *, reduction: str = "none", eps: float = 1e-7
) -> Array:
    """1 - `distance_box_iou` of each row's two boxes, with `eps` added to every divisor."""
    return _loss(penalties.distance, boxes, target, reduction, eps)


def complete_box_iou_loss(
    boxes: Array, target: Array, *, reduction: str = "none", eps: float = 1e-7
) -> Array:
    """1 - `complete_box_iou` of each row's two boxes, with `eps` added to every divisor."""
    return _loss(penalties.complete, boxes, target, reduction, eps)


gradient_of(generalized_box_iou_loss)(partial(_gradients, penalties.generalized))
gradient_of(distance_box_iou_loss)(partial(_gradients, penalties.distance))
gradient_of(complete_box_iou_loss)(partial(_gradients, penalties.complete))
