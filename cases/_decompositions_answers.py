"""The defining properties of factorisations, and their gradients under any choice of signs."""

from typing import Any

import numpy as np

from opconform.cases._linalg_accuracy import SVD_ULPS
from opconform.cases._linalg_matrices import largest
from opconform.reference._matrices import finite, mirrored, singular_values, transposed
from opconform.reference.base import Array
from opconform.reference.decompositions import _eigh_gradient, _qr_gradient, _svd_gradient, eigvalsh

ROTATION_ULPS = 16.0


def tolerance(ulps: float, eps: float, x: Array) -> float:
    return (ulps + 2 * max(x.shape[-2:])) * eps


def _small(errors: Array, allowed: Any) -> Array:
    return (np.abs(errors) <= allowed).all((-2, -1), keepdims=True)


def _orthonormal(columns: Array, allowed: float) -> Array:
    return _small(transposed(columns) @ columns - np.eye(columns.shape[-1]), allowed)


def _restores(product: Array, x: Array, allowed: float, eps: float) -> Array:
    smallest_normal = 2.0**-126 if eps > 2**-52 else 2.0**-1022
    norm = largest(singular_values(x), 1)[..., None]
    return _small(product - x, allowed * norm + 4 * max(x.shape[-2:]) * smallest_normal)


def is_qr(actual: Any, eps: float, x: Array, **_: Any) -> Array:
    (q, r), allowed = actual, tolerance(ROTATION_ULPS, eps, x)
    return _orthonormal(q, allowed) & _small(np.tril(r, -1), 0) & _restores(q @ r, x, allowed, eps)


def is_svd(actual: Any, eps: float, x: Array, **_: Any) -> Any:
    """The singular values are unique, and held to their own bound."""
    (u, s, vh), allowed, k = actual, tolerance(SVD_ULPS, eps, x), min(x.shape[-2:])
    right = _orthonormal(u, allowed) & _orthonormal(transposed(vh), allowed)
    right &= _restores(u[..., :k] * s[..., None, :] @ vh[..., :k, :], x, allowed, eps)
    return right, False, right


def is_eigh(actual: Any, eps: float, x: Array, upper: bool) -> Any:
    (values, vectors), allowed = actual, tolerance(ROTATION_ULPS, eps, x)
    product = vectors * values[..., None, :] @ transposed(vectors)
    return False, _orthonormal(vectors, allowed) & _restores(product, mirrored(x, upper), allowed, eps)


def is_lu(actual: Any, eps: float, x: Array) -> Array:
    """Pivots that tie, or nearly so, may be taken in either order."""
    p, lower, upper = actual
    right = _small(p * (1 - p), 0) & _orthonormal(p, 0) & _small(np.tril(upper, -1), 0)
    right &= _small(np.triu(lower) - np.eye(*lower.shape[-2:]), 0) & _small(lower, 1 + 4 * eps)
    return right & _restores(p @ lower @ upper, x, tolerance(ROTATION_ULPS, eps, x), eps)


def svd_separation(x: Array, **_: Any) -> tuple[Array, Array]:
    """The norm, and the least change of the matrix that can turn its vectors by a right angle."""
    values = singular_values(x)[..., None]
    return largest(values), np.abs(np.diff(values, axis=-2, append=0)).min(-2, keepdims=True, initial=np.inf)


def eigh_separation(x: Array, upper: bool) -> tuple[Array, Array]:
    values = eigvalsh(x, upper=upper)[..., None]
    return largest(values), np.fmin(
        np.diff(values, axis=-2).min(-2, keepdims=True, initial=np.inf), largest(values)
    )


def qr_separation(x: Array, **_: Any) -> tuple[Array, Array]:
    leading = singular_values(x[..., : min(x.shape[-2:])])[..., None]
    return largest(singular_values(x), 1)[..., None], leading.min(-2, keepdims=True, initial=np.inf)


def _is_signed_sum(total: Array, parts: Array, allowed: Array) -> Array:
    """Whether each matrix of `total` is the sum of its parts, along the first axis, with some signs.

    The weights come from least squares, and must be 1 or -1 as far as the allowed error determines them.
    """
    count, batch = len(parts), total.shape[:-2]
    parts, total = np.moveaxis(parts / allowed, 0, -3), (total / allowed).reshape(*batch, -1, 1)
    left, sizes, right = np.linalg.svd(finite(parts.reshape(*batch, count, -1)), full_matrices=False)
    seen, sizes = sizes[..., None] > 1, np.fmax(sizes[..., None], 1)
    along = seen * (right @ total)
    doubt = np.abs(left) @ np.where(seen, 1 / sizes, count**0.5)
    return _small(total - transposed(right) @ along, 1 + count**0.5) & _small(
        np.abs(left @ (along / sizes)) - 1, doubt
    )


def _columns(grad: Array, count: int) -> Array:
    """For each of the first columns, a copy in which the others are zero."""
    return grad * np.eye(count, grad.shape[-1]).reshape(count, *[1] * (grad.ndim - 1), -1)


def _rows(grad: Array, count: int) -> Array:
    return transposed(_columns(transposed(grad), count))


def is_qr_gradient(actual: Any, grad: Any, eps: float, x: Array, **_: Any) -> Array:
    k, (norm, gap) = min(x.shape[-2:]), qr_separation(x)
    parts = _qr_gradient((_columns(grad[0], k), _rows(grad[1], k)), x)
    size = (largest(grad[0]) + norm * largest(grad[1])) / gap
    return _is_signed_sum(actual[0], parts, tolerance(ROTATION_ULPS, eps, x) * norm / gap * size)


def is_svd_gradient(actual: Any, grad: Any, eps: float, x: Array, **_: Any) -> Array:
    (by_u, by_s, by_vh), k, (norm, gap) = grad, min(x.shape[-2:]), svd_separation(x)
    parts = _svd_gradient((_columns(by_u, k), 0 * by_s, _rows(by_vh, k)), x)
    unsigned = _svd_gradient((0 * by_u, by_s, 0 * by_vh), x)
    size = (largest(by_u) + largest(by_vh)) / gap + largest(by_s[..., None])
    return _is_signed_sum(actual[0] - unsigned, parts, tolerance(SVD_ULPS, eps, x) * norm / gap * size)


def is_eigh_gradient(actual: Any, grad: Any, eps: float, x: Array, upper: bool) -> Array:
    (by_values, by_vectors), (norm, gap) = grad, eigh_separation(x, upper)
    parts = _eigh_gradient((0 * by_values, _columns(by_vectors, x.shape[-1])), x, upper=upper)
    unsigned = _eigh_gradient((by_values, 0 * by_vectors), x, upper=upper)
    size = largest(by_vectors) / gap + largest(by_values[..., None])
    return _is_signed_sum(actual[0] - unsigned, parts, tolerance(ROTATION_ULPS, eps, x) * norm / gap * size)
