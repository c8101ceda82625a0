"""Classification losses that ask each score to be on the right side of 0, or of the others, by a margin."""

from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import AtScale
from opconform.cases._losses import (
    BAD_REDUCTION,
    are_signs,
    beyond_float16,
    reduced_mask,
    signs,
    summed_terms,
)
from opconform.cases._pointwise_activations import with_knees
from opconform.cases.classification_losses import _are_probabilities, _binary_target, _weight
from opconform.cases.kit import Args, Draw, bad_broadcast, op
from opconform.cases.kit.dtypes import FORMAT
from opconform.cases.kit.values import Shape
from opconform.reference import margin_losses as reference
from opconform.reference._reduction import REDUCTIONS, per_loss, reduced
from opconform.reference._rivalry import Rivalry
from opconform.reference.base import Array, Index

_REJECTS = BAD_REDUCTION | bad_broadcast("target")
_BAD_POWER = {"p is 3": lambda **_: dict(p=3)}


def _rows_and_classes(d: Draw, most_classes: int = 100_000) -> Shape:
    """In both orders, because `dims` favours its last length for the planned kind."""
    if d.boolean():
        return d.dims(2, least=[0, 1], most=[100_000, most_classes])
    return d.dims(2, least=[1, 0], most=[most_classes, 100_000])[::-1]


def _scores_summed(x: Array, reduction: str, **_: Any) -> int:
    return x.shape[-1] if reduction == "none" else x.size


@op(
    reference.hinge_loss,
    AtScale(3, terms=_scores_summed),
    gradient_accuracy=AtScale(3),
    options=dict(p=[1, 2], reduction=REDUCTIONS),
    kinks=True,
    valid=are_signs,
    domain="targets of 1 or -1",
    triggers=beyond_float16(reference.hinge_loss),
    rejects=_REJECTS | _BAD_POWER,
)
def hinge_loss(d: Draw, **keywords: Any) -> Args:
    shape = _rows_and_classes(d)
    return dict(x=with_knees(d, d.array(shape), [-1, 1]), target=signs(d, shape), **keywords)


def _wrong_by(limit: float) -> Any:
    return lambda x, target, reduction: reduced_mask(-target * x > limit, reduction)


@op(
    reference.soft_margin_loss,
    AtScale(4, terms=summed_terms),
    gradient_accuracy=AtScale(4),
    options=dict(reduction=REDUCTIONS),
    valid=are_signs,
    domain="targets of 1 or -1",
    triggers={
        "a score is on the right side": lambda x, target, reduction: reduced_mask(target * x > 0, reduction),
        **{f"a score is wrong by more than {limit}": _wrong_by(limit) for limit in (10, 87, 708)},
        **beyond_float16(reference.soft_margin_loss),
    },
    rejects=_REJECTS,
)
def soft_margin_loss(d: Draw, reduction: str) -> Args:
    shape = d.shape()
    return dict(x=d.array(shape), target=signs(d, shape), reduction=reduction)


def _row_beyond_float16(x: Array, reduction: str, **args: Any) -> Any:
    sums = reference.multilabel_soft_margin_loss(x, reduction="none", **args) * x.shape[-1]
    return reduced_mask(sums > 0.9 * FORMAT["float16"].max, reduction)


@op(
    reference.multilabel_soft_margin_loss,
    AtScale(5, terms=_scores_summed),
    gradient_accuracy=AtScale(6, gain=lambda **_: 8.0),
    options=dict(reduction=REDUCTIONS, soft=[False, True], weight=[None, "last axis", "full"]),
    # A target of 0 or 1 multiplies the other side's infinite loss by 0.
    undefined=lambda x, reduction, **_: reduced_mask(np.isinf(x).any(-1), reduction),
    valid=_are_probabilities,
    domain="targets from 0 to 1",
    triggers={"a row's terms add up to more than float16 holds": _row_beyond_float16},
    rejects=_REJECTS,
)
def multilabel_soft_margin_loss(d: Draw, reduction: str, soft: bool, weight: str | None) -> Args:
    shape = _rows_and_classes(d)
    target = _binary_target(d, shape, soft)
    return dict(x=d.array(shape), target=target, weight=_weight(d, shape, weight), reduction=reduction)


class _Doubt:
    """margin - x[label] + x[i] is rounded twice, and may cancel."""

    def __init__(
        self,
        eps: float,
        x: Array,
        labels: Index,
        reduction: str,
        p: int = 1,
        margin: float = 1.0,
        weight: Array | None = None,
    ) -> None:
        self.rivalry = rivalry = Rivalry(x, labels[:, None] if labels.ndim == 1 else labels, margin)
        parts = abs(margin), np.abs(rivalry.own), np.abs(rivalry.rivals)
        errors = np.nan_to_num(sum(eps * part for part in parts), posinf=0)
        self.lows, self.highs = rivalry.violations - errors, rivalry.violations + errors
        self.weights = np.full(len(x), 1 / x.shape[1]) * (1 if weight is None else weight[labels])
        self.p, self.reduction = p, reduction

    def of_loss(self) -> Array:
        spread = reference._hinges(self.highs, self.p) - reference._hinges(self.lows, self.p)
        return reduced(self.weights * np.nan_to_num(spread).sum((1, 2)), self.reduction)

    def of_gradient(self, grad: Array) -> Array:
        spread = reference._hinge_slopes(self.highs, self.p) - reference._hinge_slopes(self.lows, self.p)
        each = np.abs(per_loss(grad, len(self.weights), self.reduction)) * self.weights
        return 1.02 * each[:, None] * np.abs(self.rivalry.to_scores(np.nan_to_num(spread))).sum(0)


def _pairs_summed(x: Array, labels: Index, **args: Any) -> int:
    return _scores_summed(x, **args) * (1 if labels.ndim == 1 else int((labels >= 0).sum(1).max(initial=1)))


def _spoilt_label(label: Any) -> Any:
    def spoil(x: Array, labels: Index, **_: Any) -> Args | None:
        spoilt = labels.copy()
        spoilt.flat[:1] = label(x.shape[1])
        return dict(labels=spoilt) if labels.size else None

    return spoil


def _in_rows(test: Any) -> Any:
    return lambda x, reduction, **_: reduced_mask(test(x).any(1), reduction)


def _ranking(function: Any) -> dict[str, Any]:
    return dict(
        accuracy=AtScale(4, terms=_pairs_summed, slack=lambda eps, **args: _Doubt(eps, **args).of_loss()),
        gradient_accuracy=AtScale(
            4,
            terms=lambda x, **_: x.shape[1],
            slack=lambda eps, grad, **args: _Doubt(eps, **args).of_gradient(grad),
        ),
        triggers={
            "a row holds NaN or an infinity": _in_rows(lambda x: ~np.isfinite(x)),
            "a row holds a score beyond 16 in size": _in_rows(lambda x: np.abs(x) > 16),
            "a sum has 32 or more terms": lambda **args: _pairs_summed(**args) >= 32,
            "no row has labels": lambda labels, **_: (
                (labels.reshape(len(labels), -1)[:, 0] < 0).all() if labels.size else True
            ),
            **beyond_float16(function),
        },
    )


_BAD_LABELS = BAD_REDUCTION | {
    "a label is too high": _spoilt_label(lambda classes: classes),
    "a label is below -1": _spoilt_label(lambda _: -2),
    "there are too many labels": lambda labels, **_: (
        dict(labels=np.concatenate([labels, labels[:1]])) if len(labels) > 1 else None
    ),
}


@op(
    reference.multi_margin_loss,
    options=dict(p=[1, 2], margin=[1.0, 0.3, 2.5], weight=[None, "last axis"], reduction=REDUCTIONS),
    rejects=_BAD_LABELS | _BAD_POWER,
    **_ranking(reference.multi_margin_loss),
)
def multi_margin_loss(d: Draw, weight: str | None, **keywords: Any) -> Args:
    shape = _rows_and_classes(d)
    labels = d.indices(shape[:1], shape[1])
    return dict(x=d.array(shape), labels=labels, weight=_weight(d, shape, weight), **keywords)


@op(
    reference.multilabel_margin_loss,
    options=dict(reduction=REDUCTIONS, stale=[False, True]),
    rejects=_BAD_LABELS,
    **_ranking(reference.multilabel_margin_loss),
)
def multilabel_margin_loss(d: Draw, reduction: str, stale: bool) -> Args:
    """With `stale`, classes follow a row's first -1."""
    rows, classes = _rows_and_classes(d, 4200)
    counts = d.rng.integers(0, min(classes, 5) + 1, (rows, 1))
    ended = np.arange(classes) == counts if stale else np.arange(classes) >= counts
    labels = np.where(ended, -1, d.rng.random((rows, classes)).argsort(1))
    return dict(x=d.array((rows, classes)), labels=labels, reduction=reduction)
