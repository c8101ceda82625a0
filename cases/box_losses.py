"""Losses that are made of the variants of the IoU."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._box_pairs import further_slope_terms, kinks, proper_boxes, value_terms
from opconform.cases._losses import BAD_REDUCTION
from opconform.cases._model_losses import MODERATE, Rounded
from opconform.cases.boxes import _PROPER, _lacks_a_column
from opconform.cases.kit import Args, Draw, Op, op
from opconform.reference import box_losses as reference
from opconform.reference._reduction import REDUCTIONS, per_loss, reduced
from opconform.reference.base import GRADIENTS, Array


def _paired(d: Draw, style: str, **keywords: Any) -> Args:
    (count,) = d.dims(1, most=600)
    boxes, target = np.split(proper_boxes(d, style, 2 * count), 2)
    return dict(boxes=boxes, target=np.where(d.rng.random((count, 1)) < 0.05, boxes, target), **keywords)


def _loss(function: Callable[..., Array], *, centres: bool = False, angles: bool = False) -> Op:
    def terms(boxes: Array, target: Array, reduction: str, eps: float) -> Array:
        return reduced(value_terms(boxes, target, centres=centres), reduction)

    def gradient_terms(grad: Array, boxes: Array, target: Array, **keywords: Any) -> tuple[Array, ...]:
        each = np.abs(per_loss(grad, len(boxes), keywords["reduction"]))[..., None]
        own_terms = GRADIENTS[function].formula(grad, boxes, target, **keywords)
        return tuple(
            np.abs(own).sum(0) + each * further_slope_terms(*pair, centres=centres, angles=angles)
            for own, pair in zip(own_terms, ((boxes, target), (target, boxes)), strict=True)
        )

    return op(
        function,
        Rounded(
            6, terms=lambda boxes, reduction, **_: 1 if reduction == "none" else len(boxes), magnitude=terms
        ),
        gradient_accuracy=Rounded(8, magnitude=gradient_terms),
        options=dict(style=_PROPER, reduction=REDUCTIONS, eps=[1e-7, 0.3]),
        undefined_gradient=lambda boxes, target, **_: kinks(boxes, target),
        surrogate_gradient=lambda **_: angles,
        rejects=BAD_REDUCTION | _lacks_a_column("target"),
        **MODERATE,
    )(_paired)


generalized_box_iou_loss = _loss(reference.generalized_box_iou_loss)
distance_box_iou_loss = _loss(reference.distance_box_iou_loss, centres=True)
complete_box_iou_loss = _loss(reference.complete_box_iou_loss, centres=True, angles=True)
