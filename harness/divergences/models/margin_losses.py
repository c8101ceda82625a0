"""What frameworks compute in place of the margin losses."""

from typing import Any

import numpy as np

from opconform.reference import margin_losses as reference
from opconform.reference._reduction import reduced
from opconform.reference.base import Array, Index


def own_term_removed_in_float32(x: Array, labels: Index, **options: Any) -> Array:
    own, classes = options["margin"] ** options["p"], x.shape[1]
    left_over = own - x.dtype.type(np.float32(own) / np.float32(classes)) * classes
    errors = reference._row_weights(x, labels, options["weight"]) * left_over
    return reference.multi_margin_loss(x, labels, **options) + reduced(errors, options["reduction"])
