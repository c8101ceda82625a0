"""What frameworks compute in place of the floating-point functions."""

import numpy as np

from opconform.reference import floating_point as reference
from opconform.reference.base import Array


def sign_with_zero_for_nan(x: Array) -> Array:
    return np.where(np.isnan(x), 0, np.sign(x))


def replaced_in_turn(
    x: Array, *, nan: float, posinf: float | None, neginf: float | None, dtype: str
) -> Array:
    x = reference.nan_to_num(x, nan=nan, posinf=np.inf, neginf=-np.inf)
    x = reference.nan_to_num(x, posinf=posinf, neginf=-np.inf, dtype=dtype)
    return reference.nan_to_num(x, posinf=np.inf, neginf=neginf, dtype=dtype)
