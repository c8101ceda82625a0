"""What the references for stacks of matrices share."""

from typing import Any

import numpy as np

from opconform.reference.base import Array


def transposed(matrices: Array) -> Array:
    return np.swapaxes(matrices, -1, -2)


def symmetric_part(matrices: Array) -> Array:
    return matrices / 2 + transposed(matrices) / 2


def triangle(matrices: Array, upper: bool, *, strict: bool = False) -> Array:
    return np.triu(matrices, strict) if upper else np.tril(matrices, -strict)


def mirrored(matrices: Array, upper: bool) -> Array:
    """The symmetric matrices that have this triangle."""
    return triangle(matrices, upper) + transposed(triangle(matrices, upper, strict=True))


def require_square(matrices: Array) -> None:
    if matrices.ndim < 2 or matrices.shape[-1] != matrices.shape[-2]:
        raise ValueError("the matrices must be square")


def not_finite(matrices: Array) -> Any:
    return ~np.isfinite(matrices).all((-2, -1), keepdims=True)


def finite(matrices: Array) -> Array:
    """LAPACK takes no NaN or infinity, so the identity stands in for a matrix that has any."""
    spoilt = not_finite(matrices)
    return np.where(spoilt, np.eye(*matrices.shape[-2:]), matrices) if spoilt.any() else matrices


def unless_spoilt(result: Array, matrices: Array) -> Array:
    """NaN in the place of what came from a stand-in. The result starts with the batch axes."""
    spoilt = not_finite(matrices)[..., 0, 0]
    return np.where(spoilt.reshape(spoilt.shape + (1,) * (result.ndim - spoilt.ndim)), np.nan, result)


def singular_values(matrices: Array) -> Array:
    return unless_spoilt(np.linalg.svd(finite(matrices).astype(np.float64), compute_uv=False), matrices)


def with_singular_values(values: Array, matrices: Array) -> Array:
    """The matrices with their singular values replaced, which is the gradient of those values."""
    left, _, right = np.linalg.svd(finite(matrices), full_matrices=False)
    return left * values[..., None, :] @ right
