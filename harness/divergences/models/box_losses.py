"""What frameworks compute in place of the IoU losses."""

from functools import partial

from opconform.reference import _box_penalties as penalties
from opconform.reference import box_losses as reference
from opconform.reference.base import Array, gradient_of


def _complete_with_default_eps(a: Array, b: Array, eps: float, union_eps: float) -> penalties.Sloped:
    overlap = penalties.iou(a, b, 1e-7)
    return penalties._less(
        overlap, penalties.centre_gap(a, b, 1e-7), penalties.shape_gap(a, b, overlap[0], eps)
    )


def eps_reaches_only_alpha(
    boxes: Array, target: Array, *, reduction: str = "none", eps: float = 1e-7
) -> Array:
    return reference._loss(_complete_with_default_eps, boxes, target, reduction, eps)


gradient_of(eps_reaches_only_alpha)(partial(reference._gradients, _complete_with_default_eps))
