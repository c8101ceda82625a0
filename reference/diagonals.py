"""Diagonals and triangles. Diagonal k holds the elements whose column less their row is k."""

from collections.abc import Sequence

import numpy as np

from opconform.reference._moving import moves_elements
from opconform.reference.base import Array, gradient_of


def diag(x: Array, *, k: int = 0) -> Array:
    """Diagonal k of a matrix; or for a vector, the square matrix of zeros that has it as diagonal k."""
    return np.diag(x, k)


def diagonal(x: Array, *, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A diagonal of each matrix that two axes span. They are removed, and the diagonal is the last axis."""
    return x.diagonal(offset, axis1, axis2)


def diag_embed(x: Array, *, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Array:
    """The square matrices of zeros whose `diagonal`, with the same arguments, is x."""
    steps, side = np.arange(x.shape[-1]), x.shape[-1] + abs(offset)
    matrices = np.zeros((*x.shape[:-1], side, side), x.dtype)
    matrices[..., steps + max(-offset, 0), steps + max(offset, 0)] = x
    return np.moveaxis(matrices, (-2, -1), (axis1, axis2))


moves_elements(diag, diagonal)


@gradient_of(diag_embed)
def _(grad: Array, x: Array, *, offset: int = 0, axis1: int = -2, axis2: int = -1) -> Array:
    return grad.diagonal(offset, axis1, axis2)


def _blocks(arrays: Sequence[Array]) -> list[tuple[slice, slice]]:
    if not arrays or any(array.ndim > 2 for array in arrays):
        raise ValueError("block_diag takes arrays of at most two axes")
    rows, columns = np.cumsum([(0, 0), *(np.atleast_2d(array).shape for array in arrays)], 0).T
    return [(slice(*rows[i : i + 2]), slice(*columns[i : i + 2])) for i in range(len(arrays))]


def block_diag(arrays: Sequence[Array]) -> Array:
    """The matrices corner to corner, with zeros around them. A vector or a 0-d array is one row."""
    blocks = _blocks(arrays)
    result = np.zeros([part.stop for part in blocks[-1]], arrays[0].dtype)
    for block, array in zip(blocks, arrays, strict=True):
        result[block] = array
    return result


@gradient_of(block_diag)
def _(grad: Array, arrays: Sequence[Array]) -> list[Array]:
    return [grad[block].reshape(array.shape) for block, array in zip(_blocks(arrays), arrays, strict=True)]


def _diagonal_numbers(n_rows: int, n_cols: int) -> Array:
    rows, columns = np.indices((n_rows, n_cols))
    return columns - rows


def tril_indices(n_rows: int, n_cols: int, *, k: int = 0, dtype: str = "int64") -> Array:
    """The rows, and under them the columns, of the elements on and below diagonal k, in row-major order."""
    return np.array(np.nonzero(_diagonal_numbers(n_rows, n_cols) <= k), dtype)


def triu_indices(n_rows: int, n_cols: int, *, k: int = 0, dtype: str = "int64") -> Array:
    """The rows, and under them the columns, of the elements on and above diagonal k, in row-major order."""
    return np.array(np.nonzero(_diagonal_numbers(n_rows, n_cols) >= k), dtype)
