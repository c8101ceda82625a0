"""Variants of the IoU that still tell boxes apart when they do not meet. Boxes have a positive size."""

from functools import partial

import numpy as np

from opconform.reference import _box_penalties as penalties
from opconform.reference.base import Array, gradient_of


def _of_every_pair(variant: penalties.Variant, boxes1: Array, boxes2: Array, eps: float) -> Array:
    penalties.check_proper(boxes1, boxes2)
    return variant(boxes1[:, None], boxes2, eps, 0)[0][..., 0]


def _gradients(
    variant: penalties.Variant, grad: Array, boxes1: Array, boxes2: Array, *, eps: float
) -> tuple[Array, ...]:
    return tuple(
        cotangents[..., None] * np.stack(np.broadcast_arrays(*variant(own, others[:, None], eps, 0)[1]))
        for cotangents, own, others in ((grad.T, boxes1, boxes2), (grad, boxes2, boxes1))
    )


def generalized_box_iou(boxes1: Array, boxes2: Array) -> Array:
    """For every pair, the IoU less the share of their hull that neither box covers.

    (N, 4) and (M, 4) give (N, M). The hull is the smallest box around both.
    """
    return _of_every_pair(penalties.generalized, boxes1, boxes2, 0)


def distance_box_iou(boxes1: Array, boxes2: Array, *, eps: float = 1e-7) -> Array:
    """For every pair, IoU - d^2 / (c^2 + eps): d is between their centres, and c is their hull's diagonal."""
    return _of_every_pair(penalties.distance, boxes1, boxes2, eps)


def complete_box_iou(boxes1: Array, boxes2: Array, *, eps: float = 1e-7) -> Array:
    """`distance_box_iou` less alpha v, where v = (2 / pi)^2 (atan(w1 / h1) - atan(w2 / h2))^2.

    alpha is v / (1 - IoU + v + eps), and no gradient passes through it.
    """
    return _of_every_pair(penalties.complete, boxes1, boxes2, eps)


gradient_of(generalized_box_iou)(partial(_gradients, penalties.generalized, eps=0))
gradient_of(distance_box_iou)(partial(_gradients, penalties.distance, eps=1e-7))
gradient_of(complete_box_iou)(partial(_gradients, penalties.complete, eps=1e-7))
