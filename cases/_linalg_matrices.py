"""Stacks of matrices with a chosen structure, and what sets one apart from another."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases.kit import Args, Draw
from opconform.cases.kit.case import arrays_in
from opconform.cases.kit.dtypes import FORMAT, Format
from opconform.cases.kit.values import Shape
from opconform.reference._matrices import finite, not_finite, singular_values, transposed
from opconform.reference.base import Array

WHOLE_ROWS = ("nan rows", "+inf rows", "-inf rows", "zero rows")
LAPACK: dict[str, Any] = dict(dtypes=("float32", "float64"), longdouble=False, without=WHOLE_ROWS)
"""What most declarations share. Rows of one value would make a matrix singular or leave nothing to check."""

_LONGEST = 20


def largest(matrices: Any, core: int = 2) -> Array:
    """The size of the largest finite element along the last `core` axes, which are kept."""
    sizes = np.where(np.isfinite(matrices), np.abs(matrices), 0)
    return sizes.max(tuple(range(-min(core, sizes.ndim), 0)), keepdims=True, initial=0)


def stack_shape(d: Draw, batch_rank: int, form: str = "square", *, least: int = 0) -> Shape:
    """`form` is square, tall or wide. `least` holds for the sides of the matrices."""
    *batch, m, n = d.dims(batch_rank + 2, least=[*[0] * batch_rank, least, least], most=_LONGEST)
    short, long = sorted((m, n))
    if form == "square":
        return (*batch, *[short and long] * 2)
    return (*batch, long + 1, short) if form == "tall" else (*batch, short, long + 1)


def _with_spectrum(d: Draw, entries: Array, structure: str, symmetric: str | None) -> Array:
    k = min(entries.shape[-2:])
    smallest = {"orthogonal": 1.0, "ill-conditioned": FORMAT[d.dtype].eps ** 0.5}.get(structure, 0.1)
    values = np.geomspace(1, smallest, k)
    if structure in ("low rank", "nearly low rank") and k > 1:
        values[d.rng.integers(1, k) :] *= 0 if structure == "low rank" else 1e-3
    left, _, right = np.linalg.svd(entries, full_matrices=False)
    if symmetric:
        right = transposed(left * (1 if symmetric == "definite" else d.rng.choice([-1, 1], k)))
    matrices = left * values @ right
    return (matrices + transposed(matrices)) / 2 if symmetric else matrices


def _with_structure(d: Draw, entries: Array, structure: str, symmetric: str | None) -> Array:
    """From entries of at most 1 in size."""
    if structure not in ("symmetric", "triangular", "needs pivoting"):
        return _with_spectrum(d, entries, structure, symmetric)
    n = entries.shape[-1]
    diagonal = np.eye(n) * (n + 1) / 2
    if structure == "symmetric":
        return (entries + transposed(entries)) / 5 + diagonal
    if structure == "triangular":
        upper = np.triu(entries, 1) / 2 + diagonal
        return upper if d.rng.random() < 0.5 else transposed(upper)
    # The large entries lie beside the diagonal, and the diagonal itself is zero or nearly so.
    pivot = d.rng.choice([0, FORMAT[d.dtype].eps ** 0.5])
    return entries / 3 * np.where(np.eye(n), pivot, 1) + np.roll(diagonal, 1, 0)


def structured(
    d: Draw,
    shape: Shape,
    structure: str,
    *,
    symmetric: str | None = None,
    then: Callable[[Array], Array] = np.asarray,
) -> Array:
    """Matrices with the scale of the planned kind of value, and its NaNs and infinities.

    `symmetric` is "definite" or "indefinite". `then` changes them while they are still finite.
    """
    drawn = d.array(shape)
    if drawn.size == 0 or structure == "as drawn":
        return drawn
    drawn, limits = drawn.astype(np.float64), FORMAT[d.dtype]
    scale = np.where(largest(drawn) > 0, largest(drawn), 1)
    matrices = _with_structure(d, np.where(np.isfinite(drawn), drawn / scale, 0), structure, symmetric)
    in_range = np.clip(scale, limits.tiny**0.7, limits.max**0.7)  # and so is the inverse
    return d.cast(np.where(np.isfinite(drawn), then(matrices / largest(matrices) * in_range), drawn))


def least_format(x: Array) -> Format:
    """That of float32 if it holds `x`. Predicates get widened arrays, and do not know the case's dtype."""
    return FORMAT["float32" if np.array_equal(x.astype(np.float32), x, True) else "float64"]


def condition(x: Array) -> Array:
    """The ratio of the largest singular value to the smallest, with the matrices' axes kept."""
    if x.size == 0:
        return np.ones((*x.shape[:-2], 1, 1))
    return np.linalg.cond(finite(x))[..., None, None]


def far_from_singular(x: Array) -> bool:
    return bool((condition(x) * least_format(x).eps < 0.002).all())


def is_symmetric(x: Array) -> bool:
    return np.array_equal(finite(x), transposed(finite(x)))


def spoilt(x: Array, core: int = 2) -> Array:
    """The results, with `core` axes for each matrix, that come from one that is not finite."""
    return not_finite(x).reshape(x.shape[:-2] + (1,) * core)


def _has_close_singular_values(x: Array) -> bool:
    values = singular_values(x)
    return bool((-np.diff(values, append=0) <= 0.03 * values[..., :1]).any())


def is_computed(**args: Any) -> bool:
    """A framework may answer an empty call, or one with NaN, without looking at the matrix."""
    return all(each.size and np.isfinite(each).all() for each in arrays_in(args).values())


def not_square(name: str) -> dict[str, Callable[..., Args | None]]:
    def spoil(**args: Any) -> Args | None:
        return {name: np.concatenate([args[name], args[name][..., :1]], -1)} if is_computed(**args) else None

    return {"the matrix is not square": spoil}


def row_of_zeros(name: str) -> dict[str, Callable[..., Args | None]]:
    def spoil(**args: Any) -> Args | None:
        singular = args[name].copy()
        singular.reshape(-1, singular.shape[-1])[-1] = 0
        return {name: singular} if is_computed(**args) else None

    return {"the matrix has a row of zeros": spoil}


VECTOR = {"x is a vector": lambda x, **_: dict(x=x.ravel())}


def _is_far_from_unit_scale(x: Array) -> bool:
    """The sixth power of a matrix's largest element leaves the range."""
    sizes, reach = largest(x), least_format(x).max ** (1 / 6)
    return bool(((sizes > reach) | ((sizes > 0) & (sizes < 1 / reach))).any())


def matrix_triggers(stack: Callable[..., Array] = lambda x, **_: x) -> dict[str, Callable[..., Any]]:
    """`stack(**args)` gives the op's matrices."""
    tests: dict[str, Callable[[Array], Any]] = {
        "there are several matrices": lambda x: math.prod(x.shape[:-2]) > 1,
        "the matrix is wide": lambda x: x.shape[-2] < x.shape[-1],
        "the matrix is one row or column": lambda x: min(x.shape[-2:]) <= 1,
        "the elements span 15 orders of magnitude": lambda x: (
            (x != 0) & (np.abs(x) < 1e-15 * largest(x))
        ).any(),
        "the condition number is above 30": lambda x: (condition(x) > 30).any(),
        "two singular values are close, or one is close to 0": _has_close_singular_values,
    }
    return {words: lambda test=test, **args: test(stack(**args)) for words, test in tests.items()} | {
        "an operand is far from unit scale": lambda **args: any(
            map(_is_far_from_unit_scale, [stack(**args), *list(arrays_in(args).values())[1:]])
        )
    }
