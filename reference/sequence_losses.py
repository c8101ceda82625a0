"""Losses on sequences whose alignment with their labels is unknown."""

import numpy as np

from opconform.reference._reduction import per_loss, reduced
from opconform.reference.activations import log_softmax
from opconform.reference.base import Array, Index, convention, gradient_of


def _spelling(log_probabilities: Array, states: Index) -> Array:
    """At [t, s], the log-probability that steps 0 to t - 1 lead to state s, which step t then emits.

    A path stays, moves on by one state, or skips a blank between two labels that differ.
    """
    skip = np.where(states[2:] != states[:-2], 0, -np.inf)
    arrivals = np.full((len(log_probabilities), len(states)), -np.inf, log_probabilities.dtype)
    arrivals[0, :2] = 0
    for t, emitted in enumerate(log_probabilities[:-1, states]):
        before = arrivals[t] + emitted
        arrivals[t + 1, 0] = before[0]
        arrivals[t + 1, 1:] = np.logaddexp(before[1:], before[:-1])
        arrivals[t + 1, 2:] = np.logaddexp(arrivals[t + 1, 2:], before[:-2] + skip)
    return arrivals


def _samples(
    logits: Array, labels: Index, input_lengths: Index, label_lengths: Index, blank: int
) -> list[tuple[Array, Index]]:
    """The log-probabilities of each, and its states: its labels with blanks around them."""
    steps, batch, classes = logits.shape
    if not 0 <= blank < classes or not len(labels) == len(input_lengths) == len(label_lengths) == batch:
        raise ValueError("expected a blank that is a class, and labels and lengths for each sample")
    if ((labels < 0) | (labels >= classes)).any() or classes < 2:
        raise ValueError("expected labels that are classes, and a class besides the blank")
    log_probabilities, samples = log_softmax(logits), []
    for i, (length, count) in enumerate(zip(input_lengths, label_lengths, strict=True)):
        if not 0 < length <= steps or not 0 <= count <= labels.shape[1] or blank in labels[i, :count]:
            raise ValueError("a length is out of range, or a label is the blank")
        states = np.full(2 * count + 1, blank)
        states[1::2] = labels[i, :count]
        samples.append((log_probabilities[:length, i], states))
    return samples


def _divisors(label_lengths: Index, reduction: str, no_labels: str = "one") -> Index:
    return (
        np.maximum(label_lengths, no_labels == "one") if reduction == "mean" else np.ones_like(label_lengths)
    )


@convention(
    "no_labels",
    one="The mean divides the loss of a sample without labels by 1.",
    zero="The mean divides it by 0.",
)
def ctc_loss(
    logits: Array,
    labels: Index,
    input_lengths: Index,
    label_lengths: Index,
    *,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
    no_labels: str = "one",
) -> Array:
    """Connectionist temporal classification, on logits (T, N, C) and padded labels (N, S).

    A sample's loss is -log of the probability of the paths that spell its labels once repeats are merged
    and blanks dropped. Without such a path it is infinite, or 0 with `zero_infinity`.
    "mean" divides each loss by its number of labels first.
    """
    losses = np.zeros(len(labels), logits.dtype)
    for i, (scores, states) in enumerate(_samples(logits, labels, input_lengths, label_lengths, blank)):
        losses[i] = -np.logaddexp.reduce((_spelling(scores, states)[-1] + scores[-1, states])[-2:])
    losses = np.where(zero_infinity & (losses == np.inf), 0, losses)
    return reduced(losses / _divisors(label_lengths, reduction, no_labels), reduction)


@gradient_of(ctc_loss)
def _(
    grad: Array,
    logits: Array,
    labels: Index,
    input_lengths: Index,
    label_lengths: Index,
    *,
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
    no_labels: str = "one",
) -> Array:
    """Each class's probability, less the share of the paths that emit it at that step."""
    terms = np.zeros((2, *logits.shape), logits.dtype)
    for i, (scores, states) in enumerate(_samples(logits, labels, input_lengths, label_lengths, blank)):
        onwards = _spelling(scores[::-1], states[::-1])[::-1, ::-1]
        through = _spelling(scores, states) + scores[:, states] + onwards
        total = np.logaddexp.reduce(through[0])
        if total != -np.inf:
            emits = states[:, None] == np.arange(scores.shape[1])
            terms[:, : len(scores), i] = np.exp(scores), -np.exp(through - total) @ emits
    return (per_loss(grad, len(labels), reduction) / _divisors(label_lengths, reduction, no_labels))[
        :, None
    ] * terms
