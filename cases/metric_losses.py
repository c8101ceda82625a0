"""The hinge losses of metric learning."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._losses import BAD_REDUCTION, reduced_mask, summed_terms
from opconform.cases._model_losses import MODERATE, Rounded
from opconform.cases.kit import Args, Draw, Op, bad_broadcast, op
from opconform.reference import metric_losses as reference
from opconform.reference._metric_mining import Mining
from opconform.reference._reduction import REDUCTIONS, per_loss, reduced
from opconform.reference.base import Array, Index


def _violations(x1: Array, x2: Array, target: Array, margin: float, **_: Any) -> Array:
    return margin - target * (x1 - x2)


def _rounding_of_margin(eps: float, reduction: str, **args: Any) -> Array:
    """The margin, and the gap that cancels it, are rounded."""
    error = 2 * eps * abs(args["margin"])
    return reduced(error * (_violations(**args) >= -error), reduction)


def _ranking_jumps(eps: float, grad: Array, reduction: str, **args: Any) -> Array:
    # A subnormal gap may be flushed to zero.
    at_hinge = np.abs(_violations(**args)) <= 2 * eps * abs(args["margin"]) + np.finfo(np.float32).tiny
    return at_hinge * np.abs(per_loss(grad, args["target"].size, reduction)) * (1 + 4 * eps)


@op(
    reference.margin_ranking_loss,
    Rounded(2, terms=summed_terms, slack=_rounding_of_margin),
    gradient_accuracy=Rounded(2, slack=_ranking_jumps),
    options=dict(margin=[0.0, 0.3, 1.0, -0.5], reduction=REDUCTIONS),
    valid=lambda target, **_: np.all(np.abs(target) == 1),
    domain="targets of 1 or -1",
    triggers={
        "a gap is NaN": lambda reduction, **args: reduced_mask(np.isnan(_violations(**args)), reduction)
    },
    rejects=BAD_REDUCTION | bad_broadcast("x2"),
)
def margin_ranking_loss(d: Draw, **keywords: Any) -> Args:
    shape = d.shape()
    return dict(x1=d.array(shape), x2=d.array(shape), target=d.cast(2 * d.mask(shape) - 1), **keywords)


class _Doubt:
    """What rounding leaves open when distances come from |a|^2 + |b|^2 - 2 a.b, as they usually do."""

    def __init__(
        self, eps: float, embeddings: Array, labels: Index, margin: float, normalize: bool, per_anchor: bool
    ) -> None:
        self.mining = mining = Mining(embeddings, labels, normalize, per_anchor=per_anchor)
        self.eps = eps * (4 + 2 * np.sqrt(embeddings.shape[1]))
        squares = (mining.points**2).sum(1)
        of_squares = self.eps * (squares[:, None] + squares)
        self.errors = np.minimum(of_squares / mining.distances, np.sqrt(of_squares))
        errors = self.errors.reshape(mining.positives.shape)
        self.rivals = [
            np.isfinite(hardness) & (hardness + errors >= (hardness - errors).max(1, keepdims=True))
            for hardness in (mining.positives, -mining.negatives)
        ]
        """The positives, and the negatives, that may be the hardest."""
        self.violations = mining.violations(margin)
        self.hinge_errors = eps * margin + np.add(*[(errors * r).max(1, keepdims=True) for r in self.rivals])
        self.active = self.violations >= -self.hinge_errors

    def of_loss(self) -> Array:
        return (self.active * self.hinge_errors).mean()

    def of_gradient(self, grad: Array) -> Array:
        mining, pairs = self.mining, self.errors.shape
        at_hinge = np.abs(self.violations) <= self.hinge_errors
        used = self.active * np.add(*self.rivals, dtype=int)
        unsure = self.active * sum(r * (at_hinge | (r.sum(1, keepdims=True) > 1)) for r in self.rivals)
        turning = used.reshape(pairs) * (self.errors / mining.distances + self.eps) + unsure.reshape(pairs)
        cancelling = used.reshape(pairs) * self.eps / np.maximum(mining.distances, self.errors)
        sizes = np.abs(mining.points)
        by_pair = turning[..., None] * np.abs(mining.directions)
        by_pair += cancelling[..., None] * (sizes[:, None] + sizes)
        of_points = np.abs(grad) / len(used) * (by_pair.sum(0) + by_pair.sum(1))
        if not mining.normalize:
            return of_points
        return (of_points + sizes * (sizes * of_points).sum(1, keepdims=True)) / mining.norms


def _labelled_batch(d: Draw, classes: str, clustered: bool, **keywords: Any) -> Args:
    groups, width = d.dims(2, least=1, most=[6, 300])
    if classes == "equal":  # P identities with K images each
        labels = d.rng.permutation(np.repeat(np.arange(groups + 1), d.integer(2, 3)))
    else:  # some labels have a single sample, and some batches a single label
        labels = d.indices((groups + d.integer(0, 6),), groups)
    embeddings = d.array((len(labels), width))
    if clustered:  # as late in training, where only some hinges are active
        centres = d.rng.normal(0, embeddings.std(), (groups + 1, width))
        embeddings = d.cast(embeddings + centres[labels])
    return dict(embeddings=embeddings, labels=3 * labels - 1, **keywords)


def _mined_loss(function: Callable[..., Array], *, per_anchor: bool) -> Op:
    doubt = partial(_Doubt, per_anchor=per_anchor)
    return op(
        function,
        Rounded(
            terms=lambda labels, **_: labels.size, slack=lambda eps, **args: doubt(eps, **args).of_loss()
        ),
        gradient_accuracy=Rounded(slack=lambda eps, grad, **args: doubt(eps, **args).of_gradient(grad)),
        options=dict(
            classes=["equal", "uneven"], clustered=[False, True], margin=[0.3, 1.5], normalize=[False, True]
        ),
        rejects=bad_broadcast("labels"),
        **MODERATE,
    )(_labelled_batch)


batch_hard_triplet_loss = _mined_loss(reference.batch_hard_triplet_loss, per_anchor=True)
margin_sample_mining_loss = _mined_loss(reference.margin_sample_mining_loss, per_anchor=False)
