"""What frameworks compute in place of a random op."""

from typing import Any

import numpy as np

from opconform.reference.base import Array
from opconform.reference.randomness import dropout


def float32_p(x: Array, *, p: float, **options: Any) -> Any:
    """The complement is taken in float32 too."""
    return dropout(x, p=1 - float(np.float32(1) - np.float32(p)), **options)
