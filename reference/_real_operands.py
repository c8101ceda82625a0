"""Helpers of the elementwise functions whose result is real."""

import numpy as np

from opconform.reference._elementwise_promotion import real
from opconform.reference.base import Array


def reals(*operands: Array) -> tuple[Array, ...]:
    """Broadcast together, in the widest of their dtypes. A Python number keeps all its digits."""
    arrays = [real(operand) for operand in operands]
    if any(array.dtype.kind != "f" for array in arrays):
        raise TypeError("the operands must be numbers")
    dtype = np.result_type(*arrays)
    return tuple(np.broadcast_arrays(*(array.astype(dtype, copy=False) for array in arrays)))


def pi(like: Array) -> Array:
    """To the precision of `like`, which may be more than `np.pi` has."""
    return np.arccos(-np.ones((), like.dtype))


def ln(number: int, like: Array) -> Array:
    return np.log(np.asarray(number, like.dtype))


def sin_pi(x: Array) -> Array:
    """sin(pi * x). The whole turns are removed first, which is exact."""
    whole = np.rint(x)
    return np.sin(pi(x) * (x - whole)) * (1 - 4 * (whole / 2 - np.floor(whole / 2)))


def cos_pi(x: Array) -> Array:
    """cos(pi * x), exactly zero at the halves."""
    return np.sin(pi(x) * (0.5 - np.abs(x - 2 * np.rint(x / 2))))
