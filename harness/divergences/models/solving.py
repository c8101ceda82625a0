"""What frameworks compute in place of the gradients of linear systems."""

from typing import Any

import numpy as np

from opconform.reference import solving as reference
from opconform.reference.base import Array, gradient_of


def solve_triangular_masked_above_the_diagonal(
    a: Array, b: Array, *, upper: bool = True, left: bool = True, unit_diagonal: bool = False
) -> Array:
    return reference.solve_triangular(a, b, upper=upper, left=left, unit_diagonal=unit_diagonal)


@gradient_of(solve_triangular_masked_above_the_diagonal)
def _(grad: Array, a: Array, b: Array, *, upper: bool, left: bool, unit_diagonal: bool) -> Any:
    by_a, by_b = reference._solved_gradient(grad, reference._triangular(a, upper, unit_diagonal), b, left)
    return np.tril(by_a, 1), by_b
