"""What frameworks compute in place of the products."""

from typing import Any

from opconform.divergences.models.linalg import _in_float32
from opconform.reference import products as reference
from opconform.reference.base import GRADIENTS, Array, gradient_of


def baddbmm_with_float32_factors(
    x: Array, batch1: Array, batch2: Array, *, beta: float = 1, alpha: float = 1
) -> Array:
    return reference.baddbmm(x, batch1, batch2, **_in_float32(beta=beta, alpha=alpha))


@gradient_of(baddbmm_with_float32_factors)
def _(grad: Array, x: Array, batch1: Array, batch2: Array, *, beta: float = 1, alpha: float = 1) -> Any:
    return GRADIENTS[reference.baddbmm].formula(
        grad, x, batch1, batch2, **_in_float32(beta=beta, alpha=alpha)
    )
