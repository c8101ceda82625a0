"""Classification losses that ask each score to be on the right side of 0, or of the others, by a margin."""

import numpy as np

from opconform.reference._reduction import per_loss, reduced, require_same_shape
from opconform.reference._rivalry import Rivalry
from opconform.reference.activations import sigmoid, softplus
from opconform.reference.base import Array, Index, gradient_of


def _hinges(violations: Array, p: int) -> Array:
    if p not in (1, 2):
        raise ValueError(f"p must be 1 or 2, not {p}")
    return np.maximum(violations, 0) ** p


def _hinge_slopes(violations: Array, p: int) -> Array:
    return np.heaviside(violations, 0) if p == 1 else 2 * np.maximum(violations, 0)


def hinge_loss(x: Array, target: Array, *, p: int = 1, reduction: str = "mean") -> Array:
    """For each row, the sum of max(0, 1 - target x)^p. Targets are 1 or -1, and p is 1 or 2."""
    require_same_shape(x, target)
    return reduced(_hinges(1 - target * x, p).sum(1), reduction)


@gradient_of(hinge_loss, wrt=["x"])
def _(grad: Array, x: Array, target: Array, *, p: int = 1, reduction: str = "mean") -> Array:
    return -per_loss(grad, len(x), reduction)[..., None] * target * _hinge_slopes(1 - target * x, p)


def soft_margin_loss(x: Array, target: Array, *, reduction: str = "mean") -> Array:
    """log(1 + exp(-target x)). Targets are 1 or -1."""
    require_same_shape(x, target)
    return reduced(softplus(-target * x), reduction)


@gradient_of(soft_margin_loss, wrt=["x"])
def _(grad: Array, x: Array, target: Array, *, reduction: str = "mean") -> Array:
    return -per_loss(grad, x.size, reduction) * target * sigmoid(-target * x)


def multilabel_soft_margin_loss(
    x: Array, target: Array, *, weight: Array | None = None, reduction: str = "mean"
) -> Array:
    """For each row of logits, the mean over the classes of weight times the binary cross-entropy."""
    require_same_shape(x, target)
    losses = target * softplus(-x) + (1 - target) * softplus(x)
    return reduced((losses if weight is None else weight * losses).sum(-1) / x.shape[-1], reduction)


@gradient_of(multilabel_soft_margin_loss, wrt=["x"])
def _(grad: Array, x: Array, target: Array, *, weight: Array | None = None, reduction: str = "mean") -> Array:
    each = per_loss(grad, x.size // x.shape[-1], reduction)[..., None] / x.shape[-1]
    terms = np.stack([-target * sigmoid(-x), (1 - target) * sigmoid(x)])
    return each * (terms if weight is None else weight * terms)


def _row_weights(x: Array, labels: Index, weight: Array | None) -> Array:
    if (labels < 0).any() or (weight is not None and weight.shape != x.shape[1:]):
        raise ValueError("expected labels that are classes, and one weight for each class")
    return (np.ones(len(x), x.dtype) if weight is None else weight[labels]) / x.shape[1]


def multi_margin_loss(
    x: Array,
    labels: Index,
    *,
    p: int = 1,
    margin: float = 1.0,
    weight: Array | None = None,
    reduction: str = "mean",
) -> Array:
    """For each row of C scores, weight[label] / C times the sum of max(0, margin - x[label] + x[i])^p
    over the other classes i. p is 1 or 2.
    """
    hinges = _hinges(Rivalry(x, labels[..., None], margin).violations, p)
    return reduced(_row_weights(x, labels, weight) * hinges.sum((1, 2)), reduction)


@gradient_of(multi_margin_loss)
def _(
    grad: Array,
    x: Array,
    labels: Index,
    *,
    p: int = 1,
    margin: float = 1.0,
    weight: Array | None = None,
    reduction: str = "mean",
) -> Array:
    rivalry = Rivalry(x, labels[..., None], margin)
    each = per_loss(grad, len(x), reduction) * _row_weights(x, labels, weight)
    return each[:, None] * rivalry.to_scores(_hinge_slopes(rivalry.violations, p))


def multilabel_margin_loss(x: Array, labels: Index, *, reduction: str = "mean") -> Array:
    """For each row of C scores, 1 / C times the sum of max(0, 1 - x[label] + x[i]) over its labels and
    the classes i that are not labels. `labels` has the shape of x, and each row ends before its first -1.
    """
    require_same_shape(x, labels)
    return reduced(_hinges(Rivalry(x, labels, 1).violations, 1).sum((1, 2)) / x.shape[1], reduction)


@gradient_of(multilabel_margin_loss)
def _(grad: Array, x: Array, labels: Index, *, reduction: str = "mean") -> Array:
    rivalry = Rivalry(x, labels, 1)
    each = per_loss(grad, len(x), reduction)[..., None] / x.shape[1]
    return each * rivalry.to_scores(_hinge_slopes(rivalry.violations, 1))
