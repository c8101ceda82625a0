"""Losses on sequences whose alignment with their labels is unknown."""

from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import AtScale
from opconform.cases._losses import BAD_REDUCTION, reduced_mask
from opconform.cases._model_losses import MODERATE
from opconform.cases.kit import Args, Draw, op
from opconform.reference import sequence_losses as reference
from opconform.reference._reduction import REDUCTIONS, reduced
from opconform.reference.activations import log_softmax
from opconform.reference.base import GRADIENTS, Array, Index


def _losses(**args: Any) -> Array:
    args.update(reduction="none", zero_infinity=False)
    return reference.ctc_loss(**args)


def _path_sizes(**args: Any) -> Array:
    """Every step rounds logarithms that grow to the size of the loss."""
    return (np.nan_to_num(_losses(**args), posinf=0) + 1) * args["input_lengths"] ** 0.5 + args[
        "input_lengths"
    ]


def _loss_terms(no_labels: str, **args: Any) -> Array:
    return reduced(
        _path_sizes(**args) / reference._divisors(args["label_lengths"], args["reduction"]), args["reduction"]
    )


def _gradient_terms(grad: Array, no_labels: str, **args: Any) -> Array:
    """The error of a logarithm is the relative error of its exponential, and spreads over the row."""
    terms = np.abs(GRADIENTS[reference.ctc_loss].formula(grad, **args)).sum(0)
    return terms * (_path_sizes(**args)[:, None] - log_softmax(args["logits"]))


def _of_samples(test: Any) -> Any:
    return lambda **args: reduced_mask(test(**args), args["reduction"])


def _least_log_probability(logits: Array, **_: Any) -> Array:
    return log_softmax(logits).min((0, 2))


def _zero_over_zero(**args: Any) -> bool:
    """A loss may round to 0, and the mean may divide it by a count of no labels."""
    unlabelled = args["label_lengths"] == 0
    return bool(
        args["reduction"] == "mean" and unlabelled.any() and (_losses(**args)[unlabelled] < 1e-5).any()
    )


def _too_long(logits: Array, input_lengths: Index, **_: Any) -> Args:
    return dict(input_lengths=np.full_like(input_lengths, len(logits) + 1))


def _if_labelled(spoil: Any) -> Any:
    """Or a fault on a batch without labels would be charged to the invalid argument."""
    return lambda **args: spoil(**args) if args["label_lengths"].any() else None


_REJECTS = BAD_REDUCTION | {
    "the blank is not a class": lambda logits, **_: dict(blank=logits.shape[2]),
    "an input length exceeds the steps": _too_long,
}


@op(
    reference.ctc_loss,
    AtScale(3, terms=lambda logits, **_: sum(logits.shape[1:]), magnitude=_loss_terms),
    gradient_accuracy=AtScale(4, terms=lambda logits, **_: logits.shape[2], magnitude=_gradient_terms),
    options=dict(
        reduction=REDUCTIONS,
        labelling=["fits", "any", "any, with zero_infinity"],
        blank_at=["start", "end", "anywhere"],
    ),
    undefined=_zero_over_zero,
    triggers={
        "no path spells a sample's labels": _of_samples(lambda **args: _losses(**args) == np.inf),
        "no sample has labels": lambda label_lengths, **_: not label_lengths.any(),
        "a loss is below 1e-5": _of_samples(lambda **args: _losses(**args) < 1e-5),
        "a loss is above 60": _of_samples(lambda **args: _losses(**args) > 60),
        "a log-probability is below -60": _of_samples(lambda **args: _least_log_probability(**args) < -60),
        "a step's logits are all below -16": _of_samples(lambda logits, **_: (logits.max(2) < -16).any(0)),
    },
    rejects={reason: _if_labelled(spoil) for reason, spoil in _REJECTS.items()},
    **MODERATE,
)
def ctc_loss(d: Draw, reduction: str, labelling: str, blank_at: str) -> Args:
    batch, steps, classes = d.dims(3, least=[1, 2, 2], most=[4, 20, 300])
    blank = {"start": 0, "end": classes - 1, "anywhere": d.integer(0, classes - 1)}[blank_at]
    width = d.integer(1, steps)
    input_lengths = np.where(d.rng.random(batch) < 0.5, steps, d.rng.integers(1, steps + 1, batch))
    # Few distinct labels, so that neighbours repeat and need a blank between them.
    alphabet = d.rng.permutation(np.delete(np.arange(classes), blank))[:3]
    labels = d.rng.choice(alphabet, (batch, width))
    if labelling == "fits":
        needed = np.cumsum(1 + (np.diff(labels, prepend=-1) == 0), 1)
        label_lengths = d.rng.integers(1, (needed <= input_lengths[:, None]).sum(1) + 1)
    else:
        label_lengths = d.rng.integers(0, width + 1, batch)
    return dict(
        logits=d.array((steps, batch, classes)),
        labels=labels,
        input_lengths=input_lengths,
        label_lengths=label_lengths,
        blank=blank,
        reduction=reduction,
        zero_infinity=labelling.endswith("zero_infinity"),
    )
