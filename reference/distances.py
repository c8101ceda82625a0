"""Distances between vectors. `p` is the order of the norm, as in `vector_norm`."""

import numpy as np

from opconform.reference._distance_parts import length_slopes, lengths
from opconform.reference.base import Array, gradient_of

_COMPUTE_MODES = (
    "use_mm_for_euclid_dist_if_necessary",
    "use_mm_for_euclid_dist",
    "donot_use_mm_for_euclid_dist",
)


def pairwise_distance(
    x1: Array, x2: Array, *, p: float = 2.0, eps: float = 1e-6, keepdims: bool = False
) -> Array:
    """|x1 - x2 + eps| along the last axis. The operands broadcast."""
    distances = lengths(x1 - x2 + eps, p)
    return distances if keepdims else distances[..., 0]


@gradient_of(pairwise_distance)
def _(
    grad: Array, x1: Array, x2: Array, *, p: float = 2.0, eps: float = 1e-6, keepdims: bool = False
) -> tuple[Array, Array]:
    of_x1 = (grad if keepdims else grad[..., None]) * length_slopes(x1 - x2 + eps, p)
    return of_x1, -of_x1


def dist(x1: Array, x2: Array, *, p: float = 2.0) -> Array:
    """|x1 - x2| over all elements. The operands broadcast."""
    return lengths(np.ravel(x1 - x2), p).reshape(())


@gradient_of(dist)
def _(grad: Array, x1: Array, x2: Array, *, p: float = 2.0) -> tuple[Array, Array]:
    of_x1 = grad * length_slopes(np.ravel(x1 - x2), p).reshape(np.shape(x1 - x2))
    return of_x1, -of_x1


def _between_rows(x1: Array, x2: Array, p: float) -> Array:
    if min(x1.ndim, x2.ndim) < 2 or x1.shape[-1] != x2.shape[-1] or p < 0:
        raise ValueError("expected two stacks of rows of one length, and a p that is not negative")
    return x1[..., :, None, :] - x2[..., None, :, :]


def cdist(x1: Array, x2: Array, *, p: float = 2.0, compute_mode: str = _COMPUTE_MODES[0]) -> Array:
    """The distance from each row of x1 to each row of x2. Leading axes broadcast.

    `compute_mode` says when, for p = 2, a framework may trade accuracy for speed by expanding the
    square into |a|^2 + |b|^2 - 2 a.b: with more than 25 rows, always, or never.
    """
    if compute_mode not in _COMPUTE_MODES:
        raise ValueError(f"compute_mode must be one of {_COMPUTE_MODES}, not {compute_mode!r}")
    return lengths(_between_rows(x1, x2, p), p)[..., 0]


@gradient_of(cdist)
def _(
    grad: Array, x1: Array, x2: Array, *, p: float = 2.0, compute_mode: str = _COMPUTE_MODES[0]
) -> tuple[Array, Array]:
    by_pair = grad[..., None] * length_slopes(_between_rows(x1, x2, p), p)
    return np.moveaxis(by_pair, -2, 0), np.moveaxis(-by_pair, -3, 0)


def _within_rows(x: Array, p: float) -> Array:
    if x.ndim != 2 or p < 0:
        raise ValueError("expected a matrix, and a p that is not negative")
    first, second = np.triu_indices(len(x), 1)
    return x[first] - x[second]


def _to_rows(of_first: Array, of_second: Array, count: int) -> Array:
    """Each pair's terms for its two rows, with the other row as a leading axis."""
    first, second = np.triu_indices(count, 1)
    terms = np.zeros((count, count, of_first.shape[-1]), of_first.dtype)
    terms[second, first], terms[first, second] = of_first, of_second
    return terms


def pdist(x: Array, *, p: float = 2.0) -> Array:
    """The distance between rows i and j of a matrix, for every i < j, ordered by i and then j."""
    return lengths(_within_rows(x, p), p)[:, 0]


@gradient_of(pdist)
def _(grad: Array, x: Array, *, p: float = 2.0) -> Array:
    by_pair = grad[:, None] * length_slopes(_within_rows(x, p), p)
    return _to_rows(by_pair, -by_pair, len(x))
