"""Lengths of vectors, and cosines between them, with their slopes."""

import numpy as np

from opconform.reference._reductions_axes import Axes
from opconform.reference.base import Array
from opconform.reference.reductions import vector_norm


def lengths(vectors: Array, p: float, axis: Axes = -1) -> Array:
    """The p-norms, with the axis kept. A vector without elements has length 0."""
    return vector_norm(vectors, axis=axis, keepdims=True, ord=p if vectors.size else 1)


def length_slopes(vectors: Array, p: float, axis: Axes = -1) -> Array:
    """0 at the origin, which is a subgradient for p of 1 or more. Tied extremes share theirs evenly."""
    if not vectors.size or p == 0:
        return np.zeros_like(vectors)
    norms = lengths(vectors, p, axis)
    if np.isinf(p):
        extreme = np.abs(vectors) == norms
        return np.sign(vectors) * extreme / extreme.sum(axis, keepdims=True)
    return np.sign(vectors) * (np.abs(vectors) / np.where(norms == 0, 1, norms)) ** (p - 1)


class Cosine:
    """a.b / (|a| |b|) along an axis, which is kept. `guard` says how `eps` keeps the divisor from 0."""

    def __init__(self, x1: Array, x2: Array, axis: int, guard: str, eps: float) -> None:
        self.a, self.b = np.broadcast_arrays(x1, x2)
        self.norms = lengths(self.a, 2, axis), lengths(self.b, 2, axis)
        first, second = self.norms
        if guard == "squares":
            first, second = (np.hypot(norm, np.sqrt(x1.dtype.type(eps))) for norm in self.norms)
            self.divisor, unguarded = first * second, [first > 0, second > 0]
        elif guard == "each":
            self.divisor = np.maximum(first, eps) * np.maximum(second, eps)
            unguarded = [first > eps, second > eps]
        else:
            self.divisor, unguarded = np.maximum(first * second, eps), [first * second > eps] * 2
        self.pulls = [
            np.where(on, 1 / norm**2, 0) for on, norm in zip(unguarded, (first, second), strict=True)
        ]
        """The slope of the divisor's logarithm is this times the vector."""
        self.value = (self.a * self.b).sum(axis, keepdims=True) / self.divisor

    def slopes(self) -> tuple[Array, Array]:
        return (
            self.b / self.divisor - self.value * self.a * self.pulls[0],
            self.a / self.divisor - self.value * self.b * self.pulls[1],
        )
