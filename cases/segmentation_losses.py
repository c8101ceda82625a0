"""Losses on how well predicted regions overlap the labelled ones."""

from typing import Any

import numpy as np

from opconform.cases._model_losses import MODERATE, Rounded
from opconform.cases.kit import Args, Draw, bad_length, op
from opconform.reference import segmentation_losses as reference
from opconform.reference.activations import sigmoid, softmax
from opconform.reference.base import Array


def _elements(probabilities: Array, **_: Any) -> int:
    return probabilities.size


@op(
    reference.dice_loss,
    Rounded(4, terms=_elements, magnitude=lambda **_: 1.0),
    gradient_accuracy=Rounded(6, terms=_elements),
    options=dict(eps=[1e-5, 0.3], exclusive=[True, False]),
    valid=lambda probabilities, **_: probabilities.size > 0 and bool(np.all(probabilities >= 0)),
    domain="probabilities that are neither negative nor empty",
    rejects=bad_length("labels")
    | {
        "a label is too high": lambda probabilities, labels, **_: dict(
            labels=labels + probabilities.shape[-1]
        )
    },
    **MODERATE,
)
def dice_loss(d: Draw, eps: float, exclusive: bool) -> Args:
    shape = d.shape(min_rank=2, least=1)
    probabilities = (softmax if exclusive else sigmoid)(d.array(shape).astype(float))
    return dict(probabilities=d.cast(probabilities), labels=d.indices(shape[:-1], shape[-1]), eps=eps)
