"""Input for the ops that skip NaN, to which it is ordinary."""

import numpy as np

from opconform.cases.kit import Draw
from opconform.reference.base import Array


def with_holes(d: Draw, x: Array) -> Array:
    """About half of the time, a share of the elements become NaN."""
    if not d.floating or d.rng.random() < 0.5:
        return x
    return np.where(d.rng.random(x.shape) < d.rng.choice((0.1, 0.3, 0.6)), d.cast(np.nan), x)
