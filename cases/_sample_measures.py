"""What is measured of random samples, and which samples are possible. Scripts quote these functions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.reference.base import Array
from opconform.reference.randomness import NORMAL_EDGES, UNIFORM_EDGES


def _share(flags: Array) -> float:
    return np.count_nonzero(flags) / max(flags.size, 1)


def _shares(bins: Array, count: int) -> Array:
    return np.bincount(bins.ravel(), minlength=count) / max(bins.size, 1)


def _measures(samples: Sequence[Array], bins: Array, shares: Array, neighbours: Array) -> tuple[Any, ...]:
    """The samples are those of successive calls, then of the same seed again, then of the next seed."""
    next_call, next_seed = _share(bins[0] == bins[1]), _share(bins[0] == bins[-1])
    repeats = samples[0].tobytes() == samples[-2].tobytes()
    return tuple(map(np.asarray, (samples[0], shares, _share(neighbours), next_call, next_seed, repeats)))


def _of_bins(samples: Sequence[Array], bins: Array, count: int) -> tuple[Any, ...]:
    successive = bins[:-2]
    return _measures(
        samples, bins, _shares(successive, count), successive[..., :-1:2] == successive[..., 1::2]
    )


def _rows(samples: Sequence[Array]) -> Array:
    return np.stack([sample.ravel() for sample in samples])


def _between(samples: Sequence[Array], edges: Array) -> tuple[Any, ...]:
    rows = _rows(samples).astype(np.float64)
    bins = np.zeros(rows.shape, np.uint8)
    for edge in edges:
        bins += rows >= edge
    return _of_bins(samples, bins, len(edges) + 1)


def measure_dropout(outputs: Sequence[Array], **_: Any) -> tuple[Any, ...]:
    """The last two are one more result, and its gradient with x for the cotangent, which equals it."""
    *samples, result, gradient = outputs
    # Two roundings, in bfloat16 if the values show no more digits than it has.
    coarse = result.dtype == np.float16 or not (result.astype(np.float32).view(np.uint32) & 0xFFFF).any()
    agrees = np.allclose(gradient, result, rtol=2**-6 if coarse else 2**-20, atol=0)
    return *_of_bins(samples, (_rows(samples) == 0).astype(np.uint8), 2), np.asarray(agrees)


def measure_normal(samples: Sequence[Array], mean: float, std: float, **_: Any) -> tuple[Any, ...]:
    return _between(samples, mean + std * np.array(NORMAL_EDGES))


def measure_uniform(samples: Sequence[Array], low: float, high: float, **_: Any) -> tuple[Any, ...]:
    return _between(samples, low + (high - low) * np.array(UNIFORM_EDGES))


def measure_randperm(samples: Sequence[Array], n: int, **_: Any) -> tuple[Any, ...]:
    rows = _rows(samples).astype(np.int64)
    quarters = np.clip(4 * rows[:-2, : n // 2] // max(n, 1), 0, 3)
    return _measures(samples, rows, _shares(quarters, 4), rows[:-2, :-1:2] < rows[:-2, 1::2])


def measure_bernoulli(samples: Sequence[Array], probs: Array, **_: Any) -> tuple[Any, ...]:
    return _of_bins(samples, (_rows(samples) != 0) + np.uint8(2) * (probs.ravel() > 0.5), 4)


def measure_categorical(samples: Sequence[Array], weights: Array, **_: Any) -> tuple[Any, ...]:
    rows, classes = weights.shape
    bins = np.clip(np.stack(samples), 0, classes - 1) + classes * np.arange(rows)[:, None]
    return _of_bins(samples, bins, weights.size)


def _for_sample(possible: Any, actual: Any) -> tuple[Any, ...]:
    return possible, *[False] * (len(actual) - 1)


def is_dropped(actual: Any, eps: float, p: float, training: bool, **_: Any) -> tuple[Any, ...]:
    return _for_sample((actual[0] == 0) & (training and p > 0), actual)


def is_finite(actual: Any, eps: float, **_: Any) -> tuple[Any, ...]:
    return _for_sample(np.isfinite(actual[0]), actual)


def is_in_interval(actual: Any, eps: float, low: float, high: float, **_: Any) -> tuple[Any, ...]:
    """Frameworks differ in which end they leave out, and rounding can reach either."""
    return _for_sample((actual[0] >= low) & (actual[0] <= high), actual)


def is_permutation(actual: Any, eps: float, n: int, **_: Any) -> tuple[Any, ...]:
    inside, places = (actual[0] >= 0) & (actual[0] < n), np.clip(actual[0], 0, n)
    return _for_sample(inside & (np.bincount(places)[places] == 1), actual)


def is_mask(actual: Any, eps: float, probs: Array, **_: Any) -> tuple[Any, ...]:
    return _for_sample(((actual[0] == 0) & (probs < 1)) | ((actual[0] == 1) & (probs > 0)), actual)


def has_weight(actual: Any, eps: float, weights: Array, **_: Any) -> tuple[Any, ...]:
    inside = (actual[0] >= 0) & (actual[0] < weights.shape[1])
    return _for_sample(inside & (np.take_along_axis(weights, actual[0] * inside, 1) > 0), actual)
