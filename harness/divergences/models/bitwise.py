"""What frameworks compute in place of the shifts."""

from opconform.reference import bitwise as reference
from opconform.reference.base import Array


def left_shift_modulo_32(x1: Array, x2: Array) -> Array:
    return reference.bitwise_left_shift(x1, x2 % 32)


def right_shift_modulo_32(x1: Array, x2: Array, *, logical: bool) -> Array:
    return reference.bitwise_right_shift(x1, x2 % 32, logical=logical)
