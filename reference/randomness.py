"""Random draws. No sample is the right one, so a reference gives what is to be expected of samples.

A framework is seeded with `seed`, and draws `calls` times. It draws once more after the same seed, and
once after the next. Each op sorts the elements of a sample into a few bins.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from opconform.reference.base import Array

NORMAL_EDGES = (-3.0, -2.0, -1.0, -0.5, 0.0, 0.5, 1.0, 2.0, 3.0)
"""In standard deviations from the mean."""
UNIFORM_EDGES = (1 / 64, 1 / 4, 1 / 2, 3 / 4, 63 / 64)
"""As shares of the interval."""


class Draws(NamedTuple):
    sample: Array
    """One possible draw, which gives the shape and the dtype."""
    shares: Array
    """Of the elements, in each bin."""
    like_neighbour: Array
    """The share of disjoint pairs of neighbours that fall in one bin."""
    like_next_call: Array
    """The share of elements that fall in the same bin in two successive calls."""
    like_next_seed: Array
    """Likewise, in the first calls after two successive seeds."""
    seed_repeats: Array
    """Whether the same seed gives the same sample."""


class DropoutDraws(NamedTuple):
    sample: Array
    shares: Array
    like_neighbour: Array
    like_next_call: Array
    like_next_seed: Array
    seed_repeats: Array
    backward_agrees: Array
    """Whether the backward pass uses the forward pass's mask and scale."""


def _draws(sample: Array, shares: Array, neighbours: Any, alike: Any, seed: int, calls: int) -> Draws:
    if seed < 0 or calls < 2:
        raise ValueError("the seed must not be negative, and there must be two calls")
    some = float(sample.size > 0)  # a share of nothing counts as 0
    shares, alike = np.asarray(some * shares), np.asarray(some * alike)
    return Draws(sample, shares, np.asarray(some * neighbours), alike, alike, np.asarray(True))


def _independent(sample: Array, chances: Array, seed: int, calls: int) -> Draws:
    """Of elements that all have the same chance of each bin."""
    alike = chances @ chances
    return _draws(sample, chances, alike * (sample.size > 1), alike, seed, calls)


def dropout(
    x: Array, *, p: float = 0.5, training: bool = True, seed: int = 0, calls: int = 2
) -> DropoutDraws:
    """In training each element is 0 with probability p, and else x / (1 - p). Bins: kept, dropped."""
    if not 0 <= p <= 1:
        raise ValueError("p must be between 0 and 1")
    p *= training
    kept = x / (1 - p) if p < 1 else np.zeros_like(x)
    return DropoutDraws(*_independent(np.asarray(kept), np.array([1 - p, p]), seed, calls), np.asarray(True))


def normal(
    shape: tuple[int, ...],
    *,
    mean: float = 0.0,
    std: float = 1.0,
    dtype: str = "float32",
    seed: int = 0,
    calls: int = 2,
) -> Draws:
    """Independent normal values. The bins end at 0, 0.5, 1, 2 and 3 standard deviations from the mean."""
    if std <= 0:
        raise ValueError("std must be positive")
    below = [math.erfc(-edge / math.sqrt(2)) / 2 for edge in NORMAL_EDGES]
    return _independent(np.full(shape, float(mean)), np.diff([0, *below, 1]), seed, calls)


def uniform(
    shape: tuple[int, ...],
    *,
    low: float = 0.0,
    high: float = 1.0,
    dtype: str = "float32",
    seed: int = 0,
    calls: int = 2,
) -> Draws:
    """Independent values between low and high. The bins end at the quarters, and 1/64 from either end."""
    if low >= high:
        raise ValueError("low must be below high")
    return _independent(np.full(shape, (low + high) / 2), np.diff([0, *UNIFORM_EDGES, 1]), seed, calls)


def randperm(n: int, *, dtype: str = "int32", seed: int = 0, calls: int = 2) -> Draws:
    """0 to n - 1, in any order with equal chance.

    `shares` are those of the first n // 2 elements, in each quarter of the range. Neighbours are alike
    if they rise, and the elements of two samples if they are equal.
    """
    if n < 0:
        raise ValueError("n must not be negative")
    quarters = np.bincount(4 * np.arange(n) // max(n, 1), minlength=4) / max(n, 1)
    return _draws(np.arange(n, dtype=dtype), quarters * (n > 1), (n > 1) / 2, 1 / max(n, 1), seed, calls)


def bernoulli(probs: Array, *, seed: int = 0, calls: int = 2) -> Draws:
    """A mask that is 1 with each element's probability. Bins: 0 and 1 where that is up to 1/2, and above."""
    if not ((probs >= 0) & (probs <= 1)).all():
        raise ValueError("a probability is not between 0 and 1")
    p, count = probs.ravel(), max(probs.size, 1)
    chances = np.stack([side * chance for side in (p <= 0.5, p > 0.5) for chance in (1 - p, p)])
    neighbours = (chances[:, :-1:2] * chances[:, 1::2]).sum() / max(count // 2, 1)
    return _draws(
        np.asarray(np.round(probs)),
        chances.sum(1) / count,
        neighbours,
        (chances**2).sum() / count,
        seed,
        calls,
    )


def categorical(weights: Array, *, count: int, seed: int = 0, calls: int = 2) -> Draws:
    """Each row's `count` classes, drawn independently in proportion to their weights. Bins: classes."""
    if weights.ndim != 2 or not weights.size or count < 1:
        raise ValueError("the weights must be a matrix that is not empty, and count must be positive")
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any(1).all()):
        raise ValueError("the weights must be finite and not negative, and no row may be all zeros")
    chances = weights / weights.sum(1, keepdims=True)
    alike, likeliest = (chances**2).sum(1).mean(), chances.argmax(1)[:, None].repeat(count, 1)
    return _draws(likeliest, chances.ravel() / len(chances), alike * (count > 1), alike, seed, calls)
