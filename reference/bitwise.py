"""Logic and shifts on the bits of integers in two's complement. An operand may be a Python number."""

import numpy as np

from opconform.reference.base import Array


def bitwise_and(x1: Array, x2: Array) -> Array:
    """The bits that are set in both operands."""
    return np.bitwise_and(x1, x2)


def bitwise_or(x1: Array, x2: Array) -> Array:
    """The bits that are set in either operand."""
    return np.bitwise_or(x1, x2)


def bitwise_xor(x1: Array, x2: Array) -> Array:
    """The bits that are set in exactly one operand."""
    return np.bitwise_xor(x1, x2)


def bitwise_invert(x: Array) -> Array:
    """Every bit flipped. Of a boolean, its negation."""
    return np.invert(x)


def bitwise_left_shift(x1: Array, x2: Array) -> Array:
    """x1 moved up by x2 bits. Those that leave the dtype are lost. A negative count is undefined."""
    return np.left_shift(x1, x2)


def bitwise_right_shift(x1: Array, x2: Array, *, logical: bool = False) -> Array:
    """floor(x1 / 2^x2), or if `logical`, with zeros shifted in. A negative count is undefined."""
    if not logical:
        return np.right_shift(x1, x2)
    dtype = np.result_type(x1, x2)
    bits, count = (np.asarray(x, dtype).view(f"u{dtype.itemsize}") for x in (x1, x2))
    return np.asarray(bits >> count).view(dtype)
