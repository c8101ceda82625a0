"""Losses on class labels and on binary targets."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases._class_labels import (
    BATCH_RANKS,
    IGNORING,
    bad_labels,
    class_axis,
    labelled_scores,
    where_counted,
)
from opconform.cases._losses import BAD_REDUCTION, beyond_float16, reduced_mask, summed_terms
from opconform.cases.kit import Accumulating, Args, Conditioned, Draw, bad_broadcast, op
from opconform.cases.kit.accuracy import Bound, Evaluation
from opconform.cases.kit.values import Shape
from opconform.reference import classification_losses as reference
from opconform.reference._reduction import REDUCTIONS, per_loss
from opconform.reference.activations import sigmoid, softmax
from opconform.reference.base import GRADIENTS, Array, Index


def _labels_summed(*, labels: Index, reduction: str, **_: Any) -> int:
    return 1 if reduction == "none" else labels.size


def _weighs_nothing(labels: Array, weight: Array | None, ignore_index: int, **_: Any) -> bool:
    return weight is not None and weight[labels[labels != ignore_index]].sum() == 0


def _a_label_is_ignored(*, labels: Index, ignore_index: int, **_: Any) -> bool:
    return bool((labels == ignore_index).any())


@op(
    reference.nll_loss,
    Accumulating(terms=_labels_summed),
    gradient_accuracy=Accumulating(terms=_labels_summed),
    options=dict(
        reduction=REDUCTIONS,
        weighted=[False, True],
        ignoring=IGNORING,
        rank=BATCH_RANKS,
        masked=[False, True],
    ),
    rejects=bad_labels("log_probabilities"),
    triggers={
        "a label is ignored": _a_label_is_ignored,
        "the labels' weights sum to zero": _weighs_nothing,
        **beyond_float16(reference.nll_loss),
    },
)
def nll_loss(d: Draw, reduction: str, **options: Any) -> Args:
    scores, rest = labelled_scores(d, **options)
    return dict(log_probabilities=scores, reduction=reduction, **rest)


def _centred(logits: Array, **_: Any) -> Args:
    shifted = logits - logits.max(class_axis(logits), keepdims=True)
    return dict(logits=np.where(shifted == -np.inf, -1e5, shifted))  # an infinity cannot be nudged


def _classes_and_labels(*, logits: Array, **args: Any) -> int:
    return logits.shape[class_axis(logits)] + _labels_summed(**args)


def _undefined_loss(*, logits: Array, label_smoothing: float, **args: Any) -> Any:
    """Rows with a logit of +inf, and a smoothed loss that is divided by weights of zero."""
    if label_smoothing and args["reduction"] == "mean" and args["weight"] is not None:
        counted = args["labels"][args["labels"] != args["ignore_index"]]
        if counted.size and not args["weight"][counted].any():
            return True
    return where_counted((logits == np.inf).any(class_axis(logits)), **args)


def _ignores_extreme_logits(logits: Array, labels: Array, ignore_index: int, **_: Any) -> bool:
    """Far apart means that a weighted log-probability may overflow float16."""
    spread = np.ptp(logits, min(1, logits.ndim - 1)) if logits.size else 0
    return bool(((labels == ignore_index) & ~np.less(spread, 2**12)).any())


def _confident_rows(*, logits: Array, **args: Any) -> Any:
    return where_counted(softmax(logits, axis=class_axis(logits)).max(class_axis(logits)) > 0.5, **args)


def _far_from_zero(*, logits: Array, **args: Any) -> Any:
    return where_counted(np.abs(logits.max(class_axis(logits))) > 256, **args)


def _probabilities_and_labels(grad: Array, logits: Array, label_smoothing: float, **args: Any) -> Array:
    """The gradient is their difference."""
    axis = class_axis(logits)
    labels = np.abs(GRADIENTS[reference.nll_loss].formula(grad, logits, **args))
    if label_smoothing:
        weights = (args["labels"], args["weight"], args["ignore_index"])
        coefficients, _, total = reference._coefficients(logits, *weights, label_smoothing)
        labels = labels + np.abs(
            reference._weighted_loss_gradient(grad, coefficients, total, args["reduction"], "zero")
        )
    return labels + softmax(logits, axis=axis) * labels.sum(axis, keepdims=True)


# Frameworks store the log-probabilities, in the dtype, before they pick and sum them.
_OF_LOGITS = Conditioned(ulps=3, scale=1, terms=_classes_and_labels, centre=_centred, stored=True)


@op(
    reference.cross_entropy,
    _OF_LOGITS,
    gradient_accuracy=replace(_OF_LOGITS, magnitude=_probabilities_and_labels),
    options=dict(
        # Frameworks branch on these three together, so each combination must meet each way of ignoring.
        path=list(itertools.product(REDUCTIONS, [False, True], [False, True])),
        ignoring=IGNORING,
        rank=BATCH_RANKS,
        masked=[False, False, True],
    ),
    undefined=_undefined_loss,
    rejects=bad_labels("logits"),
    triggers={
        "a label is ignored": _a_label_is_ignored,
        "an ignored label's logits are not finite, or far apart": _ignores_extreme_logits,
        "one class has most of the probability": _confident_rows,
        "a row's largest logit is beyond 256 in size": _far_from_zero,
        "a spatial axis has length 1": lambda logits, **_: 1 in logits.shape[2:],
        **beyond_float16(reference.cross_entropy),
    },
)
def cross_entropy(d: Draw, path: tuple[str, bool, bool], masked: bool, **options: Any) -> Args:
    reduction, weighted, smoothed = path
    logits, rest = labelled_scores(d, weighted=weighted, masked=masked and not smoothed, **options)
    smoothing = d.choice([0.1, 0.25, 0.9]) if smoothed else 0.0
    return dict(logits=logits, reduction=reduction, label_smoothing=smoothing, **rest)


def _binary_target(d: Draw, shape: Shape, soft: bool) -> Array:
    hard = d.mask(shape)
    return d.cast(np.where(d.rng.random(shape) < 0.8, d.rng.random(shape), hard) if soft else hard)


def _are_probabilities(target: Array, probabilities: Any = 0, **_: Any) -> bool:
    return all(np.all((p >= 0) & (p <= 1)) for p in (target, probabilities))


def _weight(d: Draw, shape: Shape, form: str | None) -> Array | None:
    if form is None:
        return None
    return d.cast(d.rng.uniform(0.1, 4, shape if form == "full" else shape[-1:]))


_WEIGHTS = [None, "full", None, "last axis"]
_BINARY_OPTIONS: dict[str, Any] = dict(reduction=REDUCTIONS, soft=[False, True])
_BINARY_REJECTS = BAD_REDUCTION | bad_broadcast("target")


def _cotangents(grad: Array, target: Array, reduction: str, weight: Array | None) -> Array:
    return np.abs(per_loss(grad, target.size, reduction)) * (1 if weight is None else weight)


def _both_slopes(
    grad: Array, probabilities: Array, target: Array, weight: Array | None, reduction: str
) -> Array:
    slopes = target / probabilities + (1 - target) / (1 - probabilities)
    return 2 * _cotangents(grad, target, reduction, weight) * slopes


class _SumOfLogarithms(Accumulating):
    """Its natural scale is 1. `Conditioned` would not do: next to p = 1, an ulp of p excuses any result."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        return [replace(bound, scale=np.fmax(bound.scale, 1)) for bound in super().bounds(evaluation)]


def _certain(probabilities: Array, **_: Any) -> Array:
    return (probabilities == 0) | (probabilities == 1)


@op(
    reference.binary_cross_entropy,
    _SumOfLogarithms(terms=summed_terms, magnitude=lambda **args: 2 * reference.binary_cross_entropy(**args)),
    gradient_accuracy=Accumulating(magnitude=_both_slopes),
    options=dict(_BINARY_OPTIONS, weight=_WEIGHTS),
    without=["nan", "nan rows"],
    undefined_gradient=_certain,
    triggers={
        "a probability is 0 or 1": lambda **args: reduced_mask(_certain(**args), args["reduction"]),
        "a probability is below 1/2": lambda probabilities, **_: dict(probabilities=probabilities < 0.5),
        "a probability is within 1e-12 of 0 or 1": lambda probabilities, **_: dict(
            probabilities=probabilities * (1 - probabilities) < 1e-12
        ),
    },
    valid=_are_probabilities,
    domain="probabilities and targets from 0 to 1",
    rejects=_BINARY_REJECTS,
)
def binary_cross_entropy(d: Draw, reduction: str, soft: bool, weight: str | None) -> Args:
    shape = d.shape()
    values = d.array(shape).astype(float)
    probabilities = d.cast(np.where((values >= 0) & (values <= 1), values, sigmoid(values)))
    target = _binary_target(d, shape, soft)
    return dict(
        probabilities=probabilities, target=target, weight=_weight(d, shape, weight), reduction=reduction
    )


def _probability_and_target(
    grad: Array,
    logits: Array,
    target: Array,
    reduction: str,
    weight: Array | None = None,
    pos_weight: Array | None = None,
    **_: Any,
) -> Array:
    """The gradient is their difference."""
    positive = target * (1 if pos_weight is None else pos_weight)
    return _cotangents(grad, target, reduction, weight) * (
        (positive + 1 - target) * sigmoid(logits) + positive
    )


_OF_BINARY_LOGITS: dict[str, Any] = dict(
    accuracy=Conditioned(ulps=3, scale=1, terms=summed_terms, stored=True),
    gradient_accuracy=Conditioned(ulps=3, scale=1, magnitude=_probability_and_target, stored=True),
    valid=_are_probabilities,
    domain="targets from 0 to 1",
    rejects=_BINARY_REJECTS,
)


@op(
    reference.binary_cross_entropy_with_logits,
    options=dict(_BINARY_OPTIONS, weight=_WEIGHTS, pos_weight=_WEIGHTS),
    **_OF_BINARY_LOGITS,
)
def binary_cross_entropy_with_logits(d: Draw, reduction: str, soft: bool, **weights: str | None) -> Args:
    shape = d.shape()
    drawn = {name: _weight(d, shape, form) for name, form in weights.items()}
    return dict(logits=d.array(shape), target=_binary_target(d, shape, soft), reduction=reduction, **drawn)


@op(
    reference.sigmoid_focal_loss,
    options=dict(_BINARY_OPTIONS, alpha=[0.25, 0.6, -1.0], gamma=[2.0, 0.0, 0.5, 1.0, 3.5]),
    **_OF_BINARY_LOGITS,
)
def sigmoid_focal_loss(d: Draw, soft: bool, **keywords: Any) -> Args:
    shape = d.shape()
    return dict(logits=d.array(shape), target=_binary_target(d, shape, soft), **keywords)
