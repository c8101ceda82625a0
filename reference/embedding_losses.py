"""Losses that pull similar embeddings together, and push others a margin apart."""

import numpy as np

from opconform.reference._distance_parts import Cosine, length_slopes, lengths
from opconform.reference._reduction import per_loss, reduced, require_same_shape
from opconform.reference.activations import log_softmax, softmax
from opconform.reference.base import Array, Index, convention, gradient_of

_GUARDS = {"none": 0.0, "single": float(np.float32(1e-12)), "tenfold": 1e-11}


def hinge_embedding_loss(x: Array, target: Array, *, margin: float = 1.0, reduction: str = "mean") -> Array:
    """x where the target is 1, and max(0, margin - x) where it is -1."""
    require_same_shape(x, target)
    return reduced(np.where(target == 1, x, np.maximum(margin - x, 0)), reduction)


@gradient_of(hinge_embedding_loss, wrt=["x"])
def _(grad: Array, x: Array, target: Array, *, margin: float = 1.0, reduction: str = "mean") -> Array:
    return per_loss(grad, x.size, reduction) * target * ((target == 1) | (x < margin))


def _cosine(x1: Array, x2: Array, target: Array, guard: str) -> Cosine:
    require_same_shape(x1, x2)
    if x1.ndim not in (1, 2) or target.shape != x1.shape[:-1]:
        raise ValueError("expected a vector or rows of vectors, and one target for each")
    return Cosine(x1, x2, -1, "squares", _GUARDS[guard])


@convention(
    "guard",
    single="1e-12, as float32 holds it, is added to each squared norm.",
    tenfold="1e-11 is added to each squared norm.",
    none="Nothing is added, so a zero vector gives NaN.",
)
def cosine_embedding_loss(
    x1: Array,
    x2: Array,
    target: Array,
    *,
    margin: float = 0.0,
    reduction: str = "mean",
    guard: str = "single",
) -> Array:
    """1 - cos(x1, x2) for rows whose target is 1, and max(0, cos(x1, x2) - margin) where it is -1."""
    cosines = _cosine(x1, x2, target, guard).value[..., 0]
    return reduced(np.where(target == 1, 1 - cosines, np.maximum(cosines - margin, 0)), reduction)


@gradient_of(cosine_embedding_loss, wrt=["x1", "x2"])
def _(
    grad: Array,
    x1: Array,
    x2: Array,
    target: Array,
    *,
    margin: float = 0.0,
    reduction: str = "mean",
    guard: str = "single",
) -> tuple[Array, ...]:
    cosine = _cosine(x1, x2, target, guard)
    active = (target == 1) | (cosine.value[..., 0] > margin)
    of_cosines = -per_loss(grad, target.size, reduction) * target * active
    return tuple(of_cosines[..., None] * slope for slope in cosine.slopes())


def _sides(anchor: Array, positive: Array, negative: Array, eps: float) -> Array:
    """Of the triangle: anchor to positive, anchor to negative, and positive to negative."""
    require_same_shape(anchor, positive)
    require_same_shape(anchor, negative)
    return np.stack([anchor - positive, anchor - negative, positive - negative]) + eps


def _violations(distances: Array, margin: float, swap: bool) -> Array:
    return margin + distances[0] - (np.minimum(distances[1], distances[2]) if swap else distances[1])


def triplet_margin_loss(
    anchor: Array,
    positive: Array,
    negative: Array,
    *,
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-6,
    swap: bool = False,
    reduction: str = "mean",
) -> Array:
    """max(0, d(anchor, positive) - d(anchor, negative) + margin), where d is `pairwise_distance`.

    With `swap`, d(positive, negative) takes the place of d(anchor, negative) where it is smaller.
    """
    if margin < 0:
        raise ValueError("the margin must not be negative")
    distances = lengths(_sides(anchor, positive, negative, eps), p)[..., 0]
    return reduced(np.maximum(_violations(distances, margin, swap), 0), reduction)


@gradient_of(triplet_margin_loss)
def _(
    grad: Array,
    anchor: Array,
    positive: Array,
    negative: Array,
    *,
    margin: float = 1.0,
    p: float = 2.0,
    eps: float = 1e-6,
    swap: bool = False,
    reduction: str = "mean",
) -> tuple[Array, Array, Array]:
    sides = _sides(anchor, positive, negative, eps)
    distances = lengths(sides, p)
    active = _violations(distances, margin, swap) > 0
    pull, push, other_push = (
        per_loss(grad, active.size, reduction)[..., None] * active * length_slopes(sides, p)
    )
    swapped = swap & (distances[2] < distances[1])
    push, other_push = np.where(swapped, 0, push), np.where(swapped, other_push, 0)
    # The leading axis holds the two terms of each gradient.
    return np.stack([pull, -push]), np.stack([-pull, -other_push]), np.stack([push, other_push])


def _matches(anchor: Array, positive: Array, labels: Index) -> Array:
    """For each anchor, the distribution that is uniform over the positives with its label."""
    require_same_shape(anchor, positive)
    if anchor.ndim != 2 or not anchor.size or labels.shape != anchor.shape[:1]:
        raise ValueError("expected rows that are not empty, and one label for each")
    same = (labels[:, None] == labels).astype(anchor.dtype)
    return same / same.sum(1, keepdims=True)


def npair_loss(anchor: Array, positive: Array, labels: Index, *, l2_reg: float = 0.002) -> Array:
    """The mean cross-entropy of anchor @ positive.T against the pairs with equal labels,
    plus l2_reg / 4 times the mean of |anchor|^2 + |positive|^2.
    """
    entropies = -_matches(anchor, positive, labels) * log_softmax(anchor @ positive.T)
    return (entropies.sum() + l2_reg / 4 * (anchor**2 + positive**2).sum()) / len(anchor)


@gradient_of(npair_loss)
def _(
    grad: Array, anchor: Array, positive: Array, labels: Index, *, l2_reg: float = 0.002
) -> tuple[Array, Array]:
    excess, each = softmax(anchor @ positive.T) - _matches(anchor, positive, labels), grad / len(anchor)
    return each * (excess @ positive + l2_reg / 2 * anchor), each * (
        excess.T @ anchor + l2_reg / 2 * positive
    )
