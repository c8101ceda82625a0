"""Losses on how well predicted regions overlap the labelled ones."""

import numpy as np

from opconform.reference.base import Array, Index, gradient_of


def _overlaps(probabilities: Array, labels: Index, eps: float) -> tuple[Array, Array, Array]:
    """The one-hot labels, and for each sample its Dice coefficient and that coefficient's divisor."""
    classes = probabilities.shape[-1]
    if (
        labels.ndim < 1
        or labels.shape != probabilities.shape[:-1]
        or ((labels < 0) | (labels >= classes)).any()
    ):
        raise ValueError("expected a label that is a class for each row of probabilities")
    one_hot, axes = labels[..., None] == np.arange(classes), tuple(range(1, probabilities.ndim))
    divisors = (probabilities + one_hot).sum(axes, keepdims=True) + eps
    return one_hot, 2 * (probabilities * one_hot).sum(axes, keepdims=True) / divisors, divisors


def dice_loss(probabilities: Array, labels: Index, *, eps: float = 1e-5) -> Array:
    """The mean over samples of 1 - 2 sum(p y) / (sum(p) + sum(y) + eps).

    The probabilities p are (N, ..., C), and y is the one-hot form of the labels (N, ...).
    """
    return np.mean(1 - _overlaps(probabilities, labels, eps)[1])


@gradient_of(dice_loss)
def _(grad: Array, probabilities: Array, labels: Index, *, eps: float = 1e-5) -> Array:
    one_hot, coefficients, divisors = _overlaps(probabilities, labels, eps)
    return grad * np.stack(np.broadcast_arrays(coefficients, -2 * one_hot)) / divisors / len(labels)
