"""The directions of vectors: unit vectors, and the angles between them."""

import numpy as np

from opconform.reference._distance_parts import Cosine, length_slopes, lengths
from opconform.reference._reductions_axes import Axes
from opconform.reference.base import Array, convention, gradient_of


@convention("guard", each="Each norm is at least eps.", product="The product of the norms is at least eps.")
def cosine_similarity(
    x1: Array, x2: Array, *, axis: int = 1, eps: float = 1e-8, guard: str = "each"
) -> Array:
    """x1.x2 / (max(|x1|, eps) max(|x2|, eps)) along an axis of the operands' broadcast shape."""
    return Cosine(x1, x2, axis, guard, eps).value.squeeze(axis)


@gradient_of(cosine_similarity)
def _(
    grad: Array, x1: Array, x2: Array, *, axis: int = 1, eps: float = 1e-8, guard: str = "each"
) -> tuple[Array, ...]:
    return tuple(np.expand_dims(grad, axis) * slope for slope in Cosine(x1, x2, axis, guard, eps).slopes())


def normalize(x: Array, *, p: float = 2.0, axis: Axes = 1, eps: float = 1e-12) -> Array:
    """x / max(|x|, eps), with the p-norm taken along one or more axes."""
    return x / np.maximum(lengths(x, p, axis), eps)


@gradient_of(normalize)
def _(grad: Array, x: Array, *, p: float = 2.0, axis: Axes = 1, eps: float = 1e-12) -> Array:
    norms = lengths(x, p, axis)
    divisors = np.maximum(norms, eps)
    along_x = (grad * x / divisors).sum(axis, keepdims=True)
    return (grad - along_x * length_slopes(x, p, axis) * (norms > eps)) / divisors
