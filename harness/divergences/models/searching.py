"""What frameworks do instead, in the ops that look values up."""

import numpy as np

from opconform.reference import searching as reference
from opconform.reference.base import Array, Index


def searchsorted_with_infinities_last(
    x1: Array, x2: Array, *, side: str = "left", sorter: Index | None = None, **_: str
) -> Array:
    return np.where(np.isinf(x2), x1.shape[-1], reference.searchsorted(x1, x2, side=side, sorter=sorter))
