"""Losses that pull similar embeddings together, and push others a margin apart."""

from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import AtScale, range_triggers, widest_reduced
from opconform.cases._distance_doubt import (
    LengthDoubt,
    cosine_exponents,
    cosine_slope_terms,
    cosine_terms,
    near_copy,
    power_exponents,
    tied_extremes,
)
from opconform.cases._losses import (
    BAD_REDUCTION,
    are_signs,
    beyond_float16,
    reduced_mask,
    signs,
    summed_terms,
)
from opconform.cases._model_losses import MODERATE, Rounded
from opconform.cases._pointwise_activations import with_knees
from opconform.cases.kit import Args, Draw, bad_broadcast, bad_length, op
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference import embedding_losses as reference
from opconform.reference._distance_parts import Cosine, length_slopes, lengths
from opconform.reference._reduction import REDUCTIONS, per_loss, reduced
from opconform.reference.activations import log_softmax
from opconform.reference.base import Array, Index


def _hinge_terms(x: Array, target: Array, margin: float, reduction: str) -> Array:
    hinges = np.where(x <= margin + abs(margin) / 64, abs(margin) + np.abs(x), 0)
    return reduced(np.where(target == 1, np.abs(x), hinges), reduction)


def _hinge_jumps(eps: float, grad: Array, x: Array, target: Array, margin: float, reduction: str) -> Array:
    at_hinge = (target == -1) & (np.abs(x - margin) <= eps * abs(margin))
    return at_hinge * np.abs(per_loss(grad, x.size, reduction)) * (1 + 4 * eps)


@op(
    reference.hinge_embedding_loss,
    Rounded(2, terms=summed_terms, magnitude=_hinge_terms),
    gradient_accuracy=Rounded(2, slack=_hinge_jumps),
    options=dict(margin=[1.0, 0.3, 2.0, -0.5], reduction=REDUCTIONS),
    valid=are_signs,
    domain="targets of 1 or -1",
    triggers=beyond_float16(reference.hinge_embedding_loss),
    rejects=BAD_REDUCTION | bad_broadcast("target"),
)
def hinge_embedding_loss(d: Draw, margin: float, reduction: str) -> Args:
    shape = d.shape()
    x = with_knees(d, d.array(shape), [margin])
    return dict(x=x, target=signs(d, shape), margin=margin, reduction=reduction)


def _cosine(x1: Array, x2: Array, target: Array, guard: str = "single", **_: Any) -> Cosine:
    return reference._cosine(x1, x2, target, guard)


def _width_and_rows(x1: Array, **args: Any) -> int:
    return x1.shape[-1] + summed_terms(**args)


def _cosine_loss_terms(target: Array, margin: float, reduction: str, **args: Any) -> Array:
    terms = cosine_terms(_cosine(target=target, **args), -1)[..., 0]
    return reduced(terms + np.where(target == 1, 1, abs(margin)), reduction)


def _row_cotangents(grad: Array, count: int, reduction: str) -> Array:
    return np.abs(per_loss(grad, count, reduction))[..., None]


def _cosine_gradient_terms(grad: Array, **args: Any) -> tuple[Array, ...]:
    cotangents = _row_cotangents(grad, args["target"].size, args["reduction"])
    return tuple(cotangents * terms for terms in cosine_slope_terms(_cosine(**args), -1))


def _cosine_jumps(eps: float, grad: Array, **args: Any) -> tuple[Array, ...]:
    cosine, margin = _cosine(**args), args["margin"]
    error = eps * (6 + np.sqrt(cosine.a.shape[-1])) * (cosine_terms(cosine, -1) + abs(margin))
    at_hinge = (np.abs(cosine.value - margin) <= error + np.finfo(np.float32).tiny) & (args["target"] == -1)[
        ..., None
    ]
    return tuple(at_hinge * terms for terms in _cosine_gradient_terms(grad, **args))


def _inverse_norms(**args: Any) -> tuple[Array, ...]:
    return tuple(np.sqrt(pull) for pull in _cosine(**args).pulls)


def _of_rows(test: Any) -> Any:
    return lambda **args: reduced_mask(test(_cosine(**args))[..., 0], args["reduction"])


@op(
    reference.cosine_embedding_loss,
    AtScale(5, terms=_width_and_rows, magnitude=_cosine_loss_terms),
    gradient_accuracy=AtScale(
        8, terms=_width_and_rows, magnitude=_cosine_gradient_terms, slack=_cosine_jumps, scale=_inverse_norms
    ),
    options=dict(margin=[0.0, 0.3, -0.5], reduction=REDUCTIONS, pairs=["apart", "near", "apart", "single"]),
    valid=are_signs,
    domain="targets of 1 or -1",
    triggers={
        "a vector is zero": _of_rows(lambda cosine: np.minimum(*cosine.norms) == 0),
        "the vectors have 32 or more elements": lambda x1, **_: x1.shape[-1] >= 32,
        **beyond_float16(reference.cosine_embedding_loss),
        **range_triggers(
            "a squared norm, or the product of two,",
            lambda **args: widest_reduced(cosine_exponents(_cosine(**args))[..., 0], args["reduction"]),
        ),
    },
    rejects=BAD_REDUCTION | bad_broadcast("x2"),
)
def cosine_embedding_loss(d: Draw, pairs: str, **keywords: Any) -> Args:
    shape = d.dims(1 if pairs == "single" else 2, most=100_000)
    x1, x2 = d.array(shape), d.array(shape)
    x2 = near_copy(d, x1, x2) if pairs == "near" else x2
    return dict(x1=x1, x2=x2, target=signs(d, shape[:-1]), **keywords)


def _sides(anchor: Array, positive: Array, negative: Array, eps: float, swap: bool, **_: Any) -> Array:
    """Those that the loss uses."""
    return reference._sides(anchor, positive, negative, eps)[: 2 + swap]


class _TripletDoubt:
    def __init__(self, rounding: float, /, margin: float, p: float, reduction: str, **args: Any) -> None:
        self.sides = LengthDoubt(rounding, _sides(**args), p, args["eps"])
        self.reduction, norms = reduction, self.sides.norms
        sums = 2 * np.sqrt(args["anchor"].shape[-1]) * min(rounding, float(np.finfo(np.float32).eps))
        errors = self.sides.of_norms() + (3 * rounding + sums) * np.nan_to_num(norms, posinf=0)
        self.in_use = np.ones(norms.shape, bool)
        self.in_use[1:] = norms[1:] - errors[1:] <= (norms[1:] + errors[1:]).min(0)
        self.error = (errors * self.in_use).sum(0) + 2 * rounding * margin
        violations = reference._violations(norms, margin, args["swap"])
        self.active, self.at_hinge = violations >= -self.error, np.abs(violations) <= self.error

    def of_loss(self) -> Array:
        return reduced((self.active * self.error)[..., 0], self.reduction)

    def of_gradient(self, grad: Array) -> tuple[Array, ...]:
        sides = self.sides
        unsure = self.at_hinge | (self.in_use[1:].sum(0) > 1)
        slopes = np.abs(length_slopes(sides.vectors, sides.p)) * (1 + 8 * sides.eps)
        slack = np.where(self.active & self.in_use, sides.of_slopes(exact_ties=True) + unsure * slopes, 0)
        pull, push, *other = _row_cotangents(grad, self.error.size, self.reduction) * slack
        return pull + push, pull + sum(other), push + sum(other)


def _triplet_sums(anchor: Array, reduction: str, **_: Any) -> int:
    return 1 if reduction == "none" else int(np.prod(anchor.shape[:-1]))


def _of_sides(test: Any) -> Any:
    return lambda **args: reduced_mask(test(_sides(**args), args["p"]).any((0, -1)), args["reduction"])


def _triplet_exponents(**args: Any) -> Any:
    widest = power_exponents(lengths(_sides(**args), args["p"]), args["p"])
    return widest_reduced(widest.max((0, -1)), args["reduction"])


@op(
    reference.triplet_margin_loss,
    AtScale(
        2, terms=_triplet_sums, slack=lambda rounding, /, **args: _TripletDoubt(rounding, **args).of_loss()
    ),
    power="p",
    gradient_accuracy=AtScale(
        6,
        terms=lambda anchor, **_: anchor.shape[-1],
        slack=lambda rounding, grad, /, **args: _TripletDoubt(rounding, **args).of_gradient(grad),
    ),
    options=dict(
        p=[2.0, 1.0, 3.0, np.inf],
        margin=[1.0, 0.3],
        eps=[1e-6, 0.0, 0.3],
        swap=[False, True],
        reduction=REDUCTIONS,
        near=[False, True],
    ),
    undefined_gradient=lambda **args: ~np.isfinite(_sides(**args).sum(0)).all(-1, keepdims=True),
    valid=lambda anchor, p, margin, **_: margin > 0 and (np.isfinite(p) or anchor.size > 0),
    domain="a positive margin, and vectors that are not empty, if p is infinite",
    triggers={
        "a difference is NaN": _of_sides(lambda sides, p: np.isnan(sides)),
        "a difference is infinite": _of_sides(lambda sides, p: np.isinf(sides)),
        "a distance is zero": _of_sides(lambda sides, p: lengths(sides, p) == 0),
        "the extreme is tied": _of_sides(tied_extremes),
        "the vectors have 32 or more elements": lambda anchor, **_: anchor.shape[-1] >= 32,
        **beyond_float16(reference.triplet_margin_loss),
        **range_triggers("a distance's power", _triplet_exponents),
    },
    rejects=BAD_REDUCTION
    | bad_broadcast("negative")
    | {"the margin is negative": lambda **_: dict(margin=-1.0)},
)
def triplet_margin_loss(d: Draw, near: bool, **keywords: Any) -> Args:
    shape = d.shape(min_rank=1, max_rank=3, least=int(np.isinf(keywords["p"])), most=100_000)
    anchor, positive, negative = d.array(shape), d.array(shape), d.array(shape)
    if near:
        positive = near_copy(d, anchor, positive)
        negative = near_copy(d, positive, negative)
    return dict(anchor=anchor, positive=positive, negative=negative, **keywords)


def _logit_sizes(anchor: Array, positive: Array) -> Array:
    """For each anchor, the largest sum of magnitudes behind one of its logits."""
    return 1 + (np.abs(anchor) @ np.abs(positive).T).max(1, keepdims=True)


def _npair_gradient_terms(
    grad: Array, anchor: Array, positive: Array, labels: Index, l2_reg: float
) -> tuple[Array, ...]:
    """The error of a logit is the relative error of the probabilities in its row."""
    sizes = _logit_sizes(anchor, positive)
    highest = np.exp(np.minimum(log_softmax(anchor @ positive.T) + 8 * FORMAT["float32"].eps * sizes, 0))
    terms = highest * sizes + reference._matches(anchor, positive, labels)
    a, p, each = np.abs(anchor), np.abs(positive), np.abs(grad) / len(anchor)
    return each * (terms @ p + l2_reg * a), each * (terms.T @ a + l2_reg * p)


def _rows_and_width(anchor: Array, **_: Any) -> int:
    return sum(anchor.shape)


@op(
    reference.npair_loss,
    AtScale(
        4,
        terms=_rows_and_width,
        magnitude=lambda anchor, positive, **_: _logit_sizes(anchor, positive).mean(),
    ),
    gradient_accuracy=AtScale(4, terms=_rows_and_width, magnitude=_npair_gradient_terms),
    options=dict(l2_reg=[0.002, 0.0, 0.3], classes=[2, 5, 1000]),
    triggers={
        "a logit is more than 64 below its row's maximum": lambda anchor, positive, **_: (
            np.ptp(anchor @ positive.T, 1).max() > 64
        )
    },
    rejects=bad_length("labels"),
    **MODERATE,
)
def npair_loss(d: Draw, l2_reg: float, classes: int) -> Args:
    shape = d.dims(2, least=1, most=[70, 300])
    return dict(
        anchor=d.array(shape), positive=d.array(shape), labels=d.indices(shape[:1], classes), l2_reg=l2_reg
    )
