"""Variants of the IoU, for every pair of two sets of boxes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._box_pairs import further_slope_terms, kinks, proper_boxes, value_terms
from opconform.cases._model_losses import MODERATE, Rounded
from opconform.cases.boxes import _PROPER, _lacks_a_column
from opconform.cases.kit import Args, Draw, Op, op
from opconform.reference import box_overlaps as reference
from opconform.reference.base import GRADIENTS, Array


def _two_sets(d: Draw, style: str, **keywords: float) -> Args:
    first, second = d.dims(2, most=[300, 70])
    boxes1, boxes2 = np.split(proper_boxes(d, style, first + second), [first])
    return dict(boxes1=boxes1, boxes2=boxes2, **keywords)


def _kinks(boxes1: Array, boxes2: Array, **_: Any) -> dict[str, Any]:
    by_pair = kinks(boxes1[:, None], boxes2)
    return dict(boxes1=by_pair.any(1), boxes2=by_pair.any(0))


def _overlap(function: Callable[..., Array], *, centres: bool = False, angles: bool = False) -> Op:
    def gradient_terms(grad: Array, boxes1: Array, boxes2: Array, **keywords: float) -> tuple[Array, ...]:
        terms = GRADIENTS[function].formula(grad, boxes1, boxes2, **keywords)
        further = [
            np.abs(cotangents)[..., None]
            * further_slope_terms(own, others[:, None], centres=centres, angles=angles)
            for cotangents, own, others in ((grad.T, boxes1, boxes2), (grad, boxes2, boxes1))
        ]
        return tuple((np.abs(own).sum(0) + more).sum(0) for own, more in zip(terms, further, strict=True))

    return op(
        function,
        Rounded(
            6, magnitude=lambda boxes1, boxes2, **_: value_terms(boxes1[:, None], boxes2, centres=centres)
        ),
        gradient_accuracy=Rounded(
            8, terms=lambda boxes1, boxes2, **_: max(len(boxes1), len(boxes2)), magnitude=gradient_terms
        ),
        options=dict(style=_PROPER, **dict(eps=[1e-7, 0.3]) if centres else {}),
        undefined_gradient=_kinks,
        surrogate_gradient=lambda **_: angles,
        rejects=_lacks_a_column("boxes2"),
        **MODERATE,
    )(_two_sets)


generalized_box_iou = _overlap(reference.generalized_box_iou)
distance_box_iou = _overlap(reference.distance_box_iou, centres=True)
complete_box_iou = _overlap(reference.complete_box_iou, centres=True, angles=True)
