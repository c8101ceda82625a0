"""What frameworks do instead, in the ops on diagonals."""

from typing import Any

import numpy as np

from opconform.reference import diagonals as reference
from opconform.reference.base import Array, gradient_of


def diag_embed_without_gradient(x: Array, *, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Array:
    return reference.diag_embed(x, offset=offset, axis1=axis1, axis2=axis2)


@gradient_of(diag_embed_without_gradient)
def _(grad: Array, x: Array, **_: Any) -> Array:
    return np.zeros_like(x)
