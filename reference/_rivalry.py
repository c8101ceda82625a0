"""The scores of a sample's labels, each set against those of the classes that are not labels."""

import numpy as np

from opconform.reference.base import Array, Index


class Rivalry:
    """`labels` is (N, S), and each row ends before its first -1. Arrays by pair are (N, S, C)."""

    def __init__(self, x: Array, labels: Index, margin: float) -> None:
        if x.ndim != 2 or labels.ndim != 2 or len(labels) != len(x):
            raise ValueError("expected scores of shape (N, C), and labels for each row")
        if ((labels < -1) | (labels >= x.shape[1])).any():
            raise ValueError("a label is not a class")
        counted = np.logical_and.accumulate(labels >= 0, 1)
        longest = counted.sum(1).max(initial=0)
        labels, counted = labels[:, :longest], counted[:, :longest, None]
        self.is_label = counted & (labels[..., None] == np.arange(x.shape[1]))
        self.contested = counted & ~self.is_label.any(1, keepdims=True)
        self.own, self.rivals = np.take_along_axis(x, labels, 1)[..., None], x[:, None]
        self.violations = np.where(self.contested, margin - self.own + self.rivals, -np.inf)

    def to_scores(self, by_pair: Array) -> Array:
        """From slopes for the violations to the terms of those for the scores: as rivals, and as labels."""
        return np.stack([by_pair.sum(1), -(self.is_label * by_pair.sum(2, keepdims=True)).sum(1)])
