"""Linear systems and least squares."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases import _linalg_matrices as matrices
from opconform.cases._linalg_accuracy import SVD_ULPS, Normwise
from opconform.cases._linalg_matrices import (
    LAPACK,
    far_from_singular,
    largest,
    matrix_triggers,
    spoilt,
    stack_shape,
    structured,
)
from opconform.cases.kit import Args, Draw, op
from opconform.cases.kit.values import ORDINARY, Shape
from opconform.reference import solving as reference
from opconform.reference._matrices import finite, singular_values, transposed, triangle
from opconform.reference.base import Array

_BATCHES = ("none", "equal", "broadcast")
_CONDITIONS = ("general", "ill-conditioned")
_RTOL = 0.01
"""It lies in the gap between the large and the small singular values of a matrix of nearly low rank."""


def _shapes(d: Draw, batches: str, form: str = "square", left: bool = True) -> tuple[Shape, Shape]:
    """Those of the matrices and of the right-hand sides."""
    *batch, m, n = stack_shape(d, 0 if batches == "none" else d.choice((1, 2)), form)
    count = d.choice((2, 1, 3, m, 1, 9, 2, 5, 3, 17, 4, 0))
    first = second = tuple(batch)
    if batches == "broadcast":
        first, second = d.permutation(
            [d.broadcastable(first), tuple(n if d.integer(0, 2) else 1 for n in batch)]
        )
    return (*first, m, n), (*second, m, count) if left else (*second, count, m)


def _either_spoilt(a: Array, b: Array, **_: Any) -> Array:
    return spoilt(a, 1) | ~np.isfinite(b).all() if b.ndim == 1 else spoilt(a) | spoilt(b)


def _nothing_to_spoil(b: Array, **args: Any) -> bool:
    """An empty result cannot show which gradients a NaN reaches."""
    arrays = b, next(iter(args.values()))
    return not all(each.size for each in arrays) and not all(np.isfinite(each).all() for each in arrays)


def _eliminating(solve: Callable[..., Array], power: int = 1) -> Normwise:
    """Substitution sums products of the matrix and the solution."""

    def reach(**args: Any) -> Any:
        solution, matrix = np.abs(solve(**args)), next(iter(args.values()))
        return np.nanmax(solution, initial=0) * largest(matrix).max(initial=1) ** power

    return Normwise(reach=reach)


def _longer_sides(b: Array, left: bool = True, **_: Any) -> Args | None:
    axis = -2 if left and b.ndim > 1 else -1
    return dict(b=np.concatenate([b, b.take([0], axis)], axis)) if b.size else None


_MISMATCH = {"the right-hand side has the wrong length": _longer_sides}


def _batches_differ(b: Array, **args: Any) -> bool:
    return next(iter(args.values())).shape[:-2] != b.shape[:-2]


_OF_FIRST = matrix_triggers(lambda **args: next(iter(args.values())))
_SYSTEM_TRIGGERS = _OF_FIRST | {"the batch shapes differ": _batches_differ}


@op(
    reference.solve,
    _eliminating(reference.solve),
    **LAPACK,
    options=dict(
        structure=[*_CONDITIONS, "needs pivoting"], batches=_BATCHES, side=["left", "right", "vector"]
    ),
    undefined=_either_spoilt,
    undefined_gradient=_nothing_to_spoil,
    valid=lambda a, **_: far_from_singular(a),
    domain="a matrix that is far from singular in its dtype",
    rejects=matrices.not_square("a") | matrices.row_of_zeros("a") | _MISMATCH,
    triggers=_SYSTEM_TRIGGERS | {"b is a vector": lambda b, **_: b.ndim == 1},
)
def solve(d: Draw, structure: str, batches: str, side: str) -> Args:
    first, second = _shapes(d, batches, left=side != "right")
    b_shape = first[-1:] if side == "vector" else second
    return dict(a=structured(d, first, structure), b=d.array(b_shape), left=side != "right")


def _factor(definite: Array, upper: bool) -> Array:
    lower = np.linalg.cholesky(definite)
    return transposed(lower) if upper else lower


def _read(a: Array, upper: bool, unit_diagonal: bool, **_: Any) -> Array:
    return reference._triangular(a, upper, unit_diagonal)


@op(
    reference.solve_triangular,
    _eliminating(reference.solve_triangular),
    **LAPACK,
    options=dict(
        structure=_CONDITIONS, batches=_BATCHES, upper=[True, False], left=[True, False], unit=[False, True]
    ),
    undefined=lambda b, **args: _either_spoilt(_read(**args), b),
    undefined_gradient=_nothing_to_spoil,
    valid=lambda **args: far_from_singular(_read(**args)),
    domain="a matrix that is far from singular in its dtype",
    rejects=matrices.not_square("a") | _MISMATCH,
    triggers=_SYSTEM_TRIGGERS,
)
def solve_triangular(d: Draw, structure: str, batches: str, upper: bool, left: bool, unit: bool) -> Args:
    def among_unread_values(definite: Array) -> Array:
        factor = _factor(definite, upper)
        diagonal = np.diagonal(factor, 0, -2, -1)
        if unit:
            factor = factor / (diagonal[..., None] if upper else diagonal[..., None, :])
        else:
            factor = factor * largest(factor) * d.rng.choice([-1, 1], diagonal.shape[-1])
        unread = d.rng.uniform(-1, 1, factor.shape) * largest(factor)
        if d.kind != ORDINARY and d.rng.random() < 0.25:
            unread *= d.rng.choice([np.nan, np.inf])
        return triangle(factor, upper, strict=unit) + triangle(unread, not upper, strict=not unit)

    first, second = _shapes(d, batches, left=left)
    a = structured(d, first, structure, symmetric="definite", then=among_unread_values)
    return dict(a=a, b=d.array(second), upper=upper, left=left, unit_diagonal=unit)


def _cholesky_factor(d: Draw, shape: Shape, structure: str, upper: bool) -> Array:
    return triangle(
        structured(d, shape, structure, symmetric="definite", then=partial(_factor, upper=upper)), upper
    )


def _is_factor(factor: Array, upper: bool, **_: Any) -> bool:
    sound = matrices.condition(factor) ** 2 * matrices.least_format(factor).eps < 0.002
    return bool(sound.all()) and not triangle(factor, not upper, strict=True).any()


def zeros_beside_the_factor(actual: Any, grad: Any, eps: float, factor: Array, upper: bool, **_: Any) -> Any:
    """The other triangle may count as a constant."""
    unread = triangle(np.ones(factor.shape, bool), not upper, strict=True)
    return [unread & (actual[0] == 0), *[False] * (len(actual) - 1)]


@op(
    reference.cholesky_solve,
    _eliminating(reference.cholesky_solve, power=2),
    **LAPACK,
    options=dict(structure=_CONDITIONS, batches=_BATCHES, upper=[False, True]),
    undefined=lambda factor, b, **_: _either_spoilt(factor, b),
    undefined_gradient=_nothing_to_spoil,
    accepts_gradient=zeros_beside_the_factor,
    valid=_is_factor,
    domain="a well-conditioned factor, with zeros in its other triangle",
    rejects=matrices.not_square("factor") | _MISMATCH,
    triggers=_SYSTEM_TRIGGERS,
)
def cholesky_solve(d: Draw, structure: str, batches: str, upper: bool) -> Args:
    first, second = _shapes(d, batches)
    return dict(factor=_cholesky_factor(d, first, structure, upper), b=d.array(second), upper=upper)


@op(
    reference.cholesky_inverse,
    # Forming L @ L.T first is as sound, and costs the square of the factor's condition number.
    Normwise(
        magnitude=lambda factor, upper: _amplified(reference.cholesky_inverse(factor, upper=upper), factor),
        gradient_magnitude=lambda grad, factor, upper: _amplified(
            reference._cholesky_solve_gradient(grad, factor, np.eye(factor.shape[-1]), upper=upper)[0], factor
        ),
    ),
    **LAPACK,
    options=dict(structure=_CONDITIONS, batch_rank=[0, 1, 0, 2], upper=[False, True]),
    undefined=lambda factor, **_: spoilt(factor),
    accepts_gradient=zeros_beside_the_factor,
    valid=_is_factor,
    domain="a well-conditioned factor, with zeros in its other triangle",
    rejects=matrices.not_square("factor"),
    triggers=_OF_FIRST,
)
def cholesky_inverse(d: Draw, structure: str, batch_rank: int, upper: bool) -> Args:
    return dict(factor=_cholesky_factor(d, stack_shape(d, batch_rank), structure, upper), upper=upper)


def _amplified(result: Array, factor: Array) -> Array:
    return largest(result) * matrices.condition(factor) ** 2


def _relative_singular_values(x: Array) -> Array:
    values = singular_values(finite(x))
    return values / np.where(values[..., :1] > 0, values[..., :1], 1)


def _rank_is_clear(x: Array, rtol: float | None) -> bool:
    if rtol is None:
        return far_from_singular(x)
    values = _relative_singular_values(x)
    return not ((values > rtol / 3) & (values < 3 * rtol)).any()


def _truncates(x: Array, rtol: float | None) -> Array:
    """Whether singular values are dropped that are more than rounding errors."""
    values = _relative_singular_values(x)
    dropped = (values > 2 * matrices.least_format(x).eps) & (values < (rtol or 0))
    return np.expand_dims(dropped.any(-1), (-2, -1))


def _is_deficient(x: Array, rtol: float | None) -> bool:
    return bool((_relative_singular_values(x) < (rtol or 0)).any())


@op(
    reference.pinv,
    Normwise(SVD_ULPS),
    **LAPACK,
    options=dict(
        structure=[*_CONDITIONS, "low rank", "nearly low rank", "orthogonal"],
        form=["tall", "wide", "square", "symmetric"],
    ),
    undefined=lambda x, **_: spoilt(x),
    undefined_gradient=lambda x, rtol, **_: _truncates(x, rtol),
    valid=lambda x, rtol, hermitian: _rank_is_clear(x, rtol) and (not hermitian or matrices.is_symmetric(x)),
    domain="a matrix of clear rank (a singular one needs rtol), which is symmetric if `hermitian` is set",
    rejects=matrices.VECTOR,
    triggers=matrix_triggers(),
)
def pinv(d: Draw, structure: str, form: str) -> Args:
    hermitian = form == "symmetric"
    shape = stack_shape(d, d.choice((0, 1, 2)), "square" if hermitian else form)
    x = structured(d, shape, structure, symmetric="indefinite" if hermitian else None)
    return dict(x=x, rtol=_RTOL if "low rank" in structure else None, hermitian=hermitian)


def _is_well_posed(a: Array, b: Array, rtol: float | None, driver: str | None) -> bool:
    """The drivers truncate in different ways, so the rank must be exact."""
    if a.shape[:-2] != b.shape[:-2] or (driver == "gels" and _is_deficient(a, rtol)):
        return False
    return _rank_is_clear(a, rtol) and not _truncates(a, rtol).any()


def _least_squares_terms(a: Array, b: Array, rtol: float | None, **_: Any) -> Array:
    return largest(reference.pinv(a, rtol=rtol)) * largest(b)


@op(
    reference.lstsq,
    Normwise(SVD_ULPS, magnitude=_least_squares_terms, reach=_least_squares_terms),
    **LAPACK,
    options=dict(
        structure=[*_CONDITIONS, "low rank"],
        form=["tall", "wide", "square"],
        driver=[None, "gels", "gelsd", "gelss"],
    ),
    undefined=_either_spoilt,
    undefined_gradient=_nothing_to_spoil,
    valid=_is_well_posed,
    domain="equal batches, and a matrix of clear rank that the driver need not truncate",
    rejects=_MISMATCH,
    triggers=_OF_FIRST | {"the matrix has less than full rank": lambda a, rtol, **_: _is_deficient(a, rtol)},
)
def lstsq(d: Draw, structure: str, form: str, driver: str | None) -> Args:
    if structure == "low rank" and driver == "gels":
        driver = "gelsy"
    first, second = _shapes(d, d.choice(("none", "equal")), form)
    rtol = _RTOL if structure == "low rank" else None
    return dict(a=structured(d, first, structure), b=d.array(second), rtol=rtol, driver=driver)
