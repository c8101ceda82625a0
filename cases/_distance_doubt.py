"""What rounding and kinks leave open in the length of a difference, in a cosine, and in their slopes."""

from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import exponents
from opconform.cases.kit import Draw
from opconform.reference._distance_parts import Cosine, length_slopes, lengths
from opconform.reference.base import Array


def near_copy(d: Draw, x: Array, other: Array) -> Array:
    """`other`, with some rows and elements equal or close to those of x, as in a trained model."""
    rows = d.rng.random((*x.shape[:-1], 1)[: x.ndim])
    close = d.cast(x.astype(float) * (1 + d.rng.normal(0, 0.02, x.shape)))
    same = (rows < 0.2) | (d.rng.random(x.shape) < 0.1)
    return np.where(same, x, np.where(rows < 0.7, close, other))


def root_sensitivity(norms: Array, p: float) -> Any:
    """The exponent 1/p is rounded, and the power magnifies that by the logarithm of the result."""
    return 1 + exponents(norms) / 4 * (p in (1.5, 3))


def power_exponents(norms: Array, p: float) -> Array:
    return exponents(norms) * (p != 0) * (max(p, 1) if np.isfinite(p) else 1)


class LengthDoubt:
    """About the p-norms of `vectors` along the last axis, which is kept. `shift` is in each element."""

    def __init__(self, eps: float, vectors: Array, p: float, shift: float = 0.0) -> None:
        self.eps, self.vectors, self.p, self.sizes = eps, vectors, p, np.abs(vectors)
        self.norms = lengths(vectors, p)
        # Only a shift can cancel a difference that was already rounded.
        self.errors = 2 * eps * shift * (self.sizes < 2 * shift) if shift else 0.0
        self.lows, self.highs = np.maximum(self.sizes - self.errors, 0), self.sizes + self.errors
        self.least = lengths(self.lows, p) if shift else self.norms
        self.most = lengths(self.highs, p) if shift else self.norms

    def of_norms(self) -> Array:
        by_root = 4 * self.eps * self.norms * (root_sensitivity(self.norms, self.p) - 1)
        return np.nan_to_num(self.most - self.least + by_root, posinf=0)

    def of_slopes(self, *, exact_ties: bool = False) -> Array:
        """Without `exact_ties`, the tied extremes of an infinite order are left to `balanced`."""
        p, unsigned = self.p, self.lows < np.finfo(np.float32).tiny * (self.eps > 1e-10) + 5e-324
        if p == 0 or not self.vectors.size:
            return np.zeros_like(self.vectors)
        if np.isinf(p):
            reach = 2 * self.eps * self.norms + 2 * np.max(self.errors)
            rivals = np.abs(self.sizes - self.norms) <= reach
            contested = (rivals & (self.sizes != self.norms)).any(-1, keepdims=True)
            contested |= exact_ties & (rivals.sum(-1, keepdims=True) > 1)
            return rivals * (contested + 2.0 * unsigned)
        if p == 1:
            return 2.0 * unsigned
        steepest = np.fmin(self.highs / self.least, 1) ** (p - 1)
        flattest = np.nan_to_num(self.lows / self.most) ** (p - 1)
        slopes = np.abs(length_slopes(self.vectors, p))
        by_root = 8 * self.eps * slopes * (root_sensitivity(self.norms, p) - 1)
        return np.abs(steepest - flattest) + unsigned * steepest + by_root


def tied_extremes(vectors: Array, p: float, axis: Any = -1) -> Array:
    """The elements that share an infinite order's extreme with another."""
    if not np.isinf(p) or not vectors.size:
        return np.zeros(vectors.shape, bool)
    sizes = np.abs(vectors) * np.sign(p)
    extreme = sizes == sizes.max(axis, keepdims=True)
    return extreme & (extreme.sum(axis, keepdims=True) > 1)


def balanced(
    actual: Any, operands: Any, grad: Array, eps: float, vectors: Array, p: float, shift: float
) -> Any:
    """Euler's identity, which every subgradient of a norm meets: gradient . input is cotangent . distance."""
    if not np.isinf(p) or not vectors.size:
        return False
    norms = (np.abs(vectors) * np.sign(p)).max(-1).reshape(grad.shape) * np.sign(p)
    products = np.concatenate([np.ravel(g * x) for g, x in zip(actual, operands, strict=True)])
    largest = max(np.abs(x).max() for x in operands)
    rounding = 4 * eps * (np.abs(products).sum() + largest * np.abs(grad).sum())
    return not abs(products.sum() - (grad * norms).sum()) > rounding + shift * np.abs(grad).sum()


def cosine_terms(cosine: Cosine, axis: int) -> Array:
    return np.abs(cosine.a * cosine.b).sum(axis, keepdims=True) / cosine.divisor


def cosine_slope_terms(cosine: Cosine, axis: int) -> tuple[Array, Array]:
    a, b, terms = np.abs(cosine.a), np.abs(cosine.b), cosine_terms(cosine, axis)
    return b / cosine.divisor + terms * a * cosine.pulls[0], a / cosine.divisor + terms * b * cosine.pulls[1]


def cosine_exponents(cosine: Cosine) -> Array:
    """Of each squared norm, and of their product."""
    first, second = cosine.norms
    return 2 * np.fmax(np.fmax(exponents(first), exponents(second)), exponents(first * second))
