"""What counts as the inverse of a matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases._linalg_matrices import condition, largest
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference._matrices import finite
from opconform.reference.base import Array

STRUCTURES = ("general", "ill-conditioned", "needs pivoting", "triangular", "symmetric")


def has_small_singular_value(x: Array) -> bool:
    return bool((np.linalg.svd(finite(x), compute_uv=False) < 1e-6).any())


def far_from_singular(x: Array) -> bool:
    """At the least precision that holds `x`."""
    exact_in = (dtype for dtype in (np.float16, np.float32) if np.array_equal(x.astype(dtype), x, True))
    return bool((condition(x) * np.finfo(next(exact_in, np.float64)).eps < 0.2).all())


@dataclass(frozen=True)
class Inverse(Accuracy):
    """A few ulps, since `has_small_residual` accepts the rest. The gradient has no such equation."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        x, result, eps = evaluation.args["x"], evaluation.results[0], evaluation.eps
        n, kappa = x.shape[-1], condition(x)
        if not evaluation.is_gradient:
            size = largest(result)
            return [Bound(2 * eps * np.abs(result), size, n * kappa * eps * size)]
        inverse = largest(np.linalg.inv(finite(x)))
        size = np.fmax(largest(result), inverse * largest(evaluation.grad()) * inverse)
        return [Bound((4 + 2 * n**0.5) * kappa * eps * size, size, terms=n**0.5 * size, underflows=n)]


def _norm(matrices: Array) -> Array:
    return np.abs(matrices).sum(-2, keepdims=True).max(-1, keepdims=True)


def has_small_residual(actual: Any, eps: float, x: Array) -> Array:
    """LAPACK's test. A stable algorithm makes the left or the right residual small, but not both."""
    n = x.shape[-1]
    x = np.where(np.isfinite(x).all((-2, -1), keepdims=True), x, np.eye(n))
    residual = np.minimum(_norm(actual[0] @ x - np.eye(n)), _norm(x @ actual[0] - np.eye(n)))
    arithmetic_eps = min(eps, 2.0**-23)
    return residual <= (eps + (1 + n**0.5) * arithmetic_eps) * _norm(x) * _norm(np.linalg.inv(x))
