"""Ops on two ranks. A list holds an array for each rank, and the loss is the sum of the ranks' own.

`traceable` asks a framework that has two forms of a collective for the one that a compiler can trace, and
changes no result.
"""

from typing import Any

import numpy as np

from opconform.reference.base import GRADIENTS, Array, Index, gradient_of
from opconform.reference.classification_losses import cross_entropy
from opconform.reference.normalization import batch_norm


def _checked(xs: list[Array], root: int = 0) -> list[Array]:
    if len(xs) != 2 or xs[0].shape != xs[1].shape or root not in (0, 1):
        raise ValueError("there must be two ranks, whose arrays have one shape, and the root is one of them")
    return xs


def broadcast(xs: list[Array], *, root: int = 0, traceable: bool = False) -> list[Array]:
    """Every rank gets the root's array."""
    return [_checked(xs, root)[root]] * 2


@gradient_of(broadcast)
def _(grads: list[Array], xs: list[Array], *, root: int = 0, **_: Any) -> list[Array]:
    return [(grads[0] + grads[1]) * (rank == root) for rank in range(2)]


def reduce(xs: list[Array], *, root: int = 0, reduction: str = "sum", traceable: bool = False) -> Array:
    """What the root gets: the sum, mean or max over the ranks."""
    first, second = _checked(xs, root)
    if reduction == "max":
        return np.maximum(first, second)
    if reduction == "mean" and first.dtype.kind != "f":
        raise ValueError("a mean needs floating-point arrays")
    return first / 2 + second / 2 if reduction == "mean" else first + second


@gradient_of(reduce)
def _reduce_gradient(grad: Array, xs: list[Array], *, reduction: str = "sum", **_: Any) -> list[Array]:
    if reduction == "max":
        return [grad * ((x > other) + (x == other) / 2) for x, other in (xs, xs[::-1])]
    return [grad / 2 if reduction == "mean" else grad] * 2


def all_reduce(xs: list[Array], *, reduction: str = "sum", traceable: bool = False) -> list[Array]:
    """Every rank gets the sum, mean or max over the ranks."""
    return [reduce(xs, reduction=reduction)] * 2


@gradient_of(all_reduce)
def _(grads: list[Array], xs: list[Array], **options: Any) -> list[Array]:
    return _reduce_gradient(grads[0] + grads[1], xs, **options)


def reduce_scatter(xs: list[Array], *, reduction: str = "sum", traceable: bool = False) -> list[Array]:
    """Each rank gets its half, along the first axis, of the sum, mean or max over the ranks."""
    return np.split(reduce(xs, reduction=reduction), 2)


@gradient_of(reduce_scatter)
def _(grads: list[Array], xs: list[Array], **options: Any) -> list[Array]:
    return _reduce_gradient(np.concatenate(grads), xs, **options)


def sync_batch_norm(xs: list[Array], *, eps: float = 1e-5) -> list[Array]:
    """Each rank's batch, normalised with the mean and the biased variance of both together."""
    return np.split(batch_norm(np.concatenate(_checked(xs)), None, None, training=True, eps=eps), 2)


@gradient_of(sync_batch_norm)
def _(grads: list[Array], xs: list[Array], *, eps: float = 1e-5) -> list[Array]:
    whole = np.concatenate(grads), np.concatenate(xs)
    return np.split(GRADIENTS[batch_norm].formula(*whole, None, None, training=True, eps=eps)[0], 2)


def sharded_cross_entropy(logits: list[Array], labels: Index) -> Array:
    """Each row's softmax cross-entropy, where each rank holds half of the classes, and all of the labels."""
    if _checked(logits)[0].ndim != 2:
        raise ValueError("the logits must be matrices")
    return cross_entropy(np.concatenate(logits, 1), labels, reduction="none")


@gradient_of(sharded_cross_entropy)
def _(grad: Array, logits: list[Array], labels: Index) -> list[Array]:
    whole = GRADIENTS[cross_entropy].formula(grad, np.concatenate(logits, 1), labels, reduction="none")
    return np.split(whole, 2, 1)


def two_stage_model(x: Array, first: Array, second: Array) -> Array:
    """relu(x @ first) @ second, where one rank holds x and `first`, and the other `second`."""
    if not x.ndim == first.ndim == second.ndim == 2 or not (x.size and first.size and second.size):
        raise ValueError("the operands must be matrices that are not empty")
    return np.maximum(x @ first, 0) @ second


@gradient_of(two_stage_model)
def _(grad: Array, x: Array, first: Array, second: Array) -> tuple[Array, ...]:
    hidden = np.maximum(x @ first, 0)
    sent_back = grad @ second.T * (hidden > 0)
    return sent_back @ first.T, x.T @ sent_back, hidden.T @ grad
