"""Matrix factorisations."""

from typing import Any

import numpy as np

from opconform.cases import _decompositions_answers as answers
from opconform.cases import _linalg_matrices as matrices
from opconform.cases._decompositions_accuracy import Factors
from opconform.cases._decompositions_answers import ROTATION_ULPS
from opconform.cases._linalg_accuracy import SVD_ULPS, Normwise
from opconform.cases._linalg_matrices import LAPACK, matrix_triggers, spoilt, stack_shape, structured
from opconform.cases.kit import Args, Draw, op
from opconform.cases.kit.values import ORDINARY
from opconform.reference import decompositions as reference
from opconform.reference._matrices import mirrored, triangle
from opconform.reference.base import Array

_BATCH_RANKS = (0, 1, 2)
_FORMS = ("tall", "wide", "square")
_STRUCTURES = ("as drawn", "general", "any")
# Any matrix has these factorisations, so rows of zeros are welcome.
_ANY_MATRIX = LAPACK | dict(without=("nan rows", "+inf rows", "-inf rows"))
_SQUARE = matrices.not_square("x") | matrices.VECTOR


def _matrices(d: Draw, structure: str, form: str, symmetric: str | None = None) -> Array:
    if structure == "any":
        structure = d.choice(("ill-conditioned", "low rank", "orthogonal", "general"))
    return structured(d, stack_shape(d, d.choice(_BATCH_RANKS), form), structure, symmetric=symmetric)


@op(
    reference.cholesky,
    Normwise(),
    **LAPACK,
    options=dict(structure=["general", "ill-conditioned"], batch_rank=_BATCH_RANKS, upper=[False, True]),
    undefined=lambda x, **_: spoilt(x),
    valid=lambda x, **_: matrices.is_symmetric(x) and matrices.far_from_singular(x),
    domain="an exactly symmetric matrix that is far from singular in its dtype",
    rejects=_SQUARE
    | {"the matrix is negative definite": lambda x, **_: dict(x=-x) if matrices.is_computed(x=x) else None},
)
def cholesky(d: Draw, structure: str, batch_rank: int, upper: bool) -> Args:
    return dict(x=structured(d, stack_shape(d, batch_rank), structure, symmetric="definite"), upper=upper)


@op(
    reference.qr,
    Factors(ROTATION_ULPS, answers.qr_separation),
    **_ANY_MATRIX,
    options=dict(structure=_STRUCTURES, form=_FORMS, mode=["reduced", "complete"]),
    undefined=lambda x, **_: spoilt(x),
    # Nothing fixes the columns that complete Q.
    undefined_gradient=lambda x, mode: mode == "complete" and x.shape[-2] > x.shape[-1],
    accepts=answers.is_qr,
    accepts_gradient=answers.is_qr_gradient,
    rejects=matrices.VECTOR | {"the mode is unknown": lambda **_: dict(mode="half")},
    triggers=matrix_triggers(),
)
def qr(d: Draw, structure: str, form: str, mode: str) -> Args:
    return dict(x=_matrices(d, structure, form), mode=mode)


def _pivots_may_change(x: Array) -> Array:
    _, lower, upper = reference.lu(x)
    k = min(x.shape[-2:])
    doubt = (
        100
        * matrices.least_format(x).eps
        * matrices.largest(x)
        / np.abs(np.diagonal(upper, 0, -2, -1))[..., None, :]
    )
    return ~(np.abs(lower - np.eye(x.shape[-2], k)) < 1 - doubt).all((-2, -1), keepdims=True)


@op(
    reference.lu,
    Factors(ROTATION_ULPS),
    gradient_accuracy=Normwise(),
    **_ANY_MATRIX,
    options=dict(structure=_STRUCTURES, form=_FORMS),
    undefined=spoilt,
    undefined_gradient=_pivots_may_change,
    accepts=answers.is_lu,
    rejects=matrices.VECTOR,
    triggers=matrix_triggers(),
)
def lu(d: Draw, structure: str, form: str) -> Args:
    return dict(x=_matrices(d, structure, form))


def _has_no_gap(x: Array, **_: Any) -> Array:
    norm, gap = answers.svd_separation(x)
    return gap < 1e-14 * norm


_SVD = Factors(SVD_ULPS, answers.svd_separation)


@op(
    reference.svd,
    _SVD,
    **_ANY_MATRIX,
    options=dict(structure=_STRUCTURES, form=_FORMS, full_matrices=[False, True]),
    undefined=lambda x, **_: (spoilt(x), spoilt(x, 1), spoilt(x)),
    undefined_gradient=_has_no_gap,
    surrogate_gradient=lambda x, full_matrices: full_matrices and x.shape[-2] != x.shape[-1],
    accepts=answers.is_svd,
    accepts_gradient=answers.is_svd_gradient,
    rejects=matrices.VECTOR,
    triggers=matrix_triggers(),
)
def svd(d: Draw, structure: str, form: str, full_matrices: bool) -> Args:
    return dict(x=_matrices(d, structure, form), full_matrices=full_matrices)


@op(
    reference.svdvals,
    _SVD,
    **_ANY_MATRIX,
    options=dict(structure=_STRUCTURES, form=_FORMS),
    undefined=lambda x: spoilt(x, 1),
    rejects=matrices.VECTOR,
    triggers=matrix_triggers(),
)
def svdvals(d: Draw, structure: str, form: str) -> Args:
    return dict(x=_matrices(d, structure, form))


def _one_triangle(d: Draw, structure: str, upper: bool, other: str) -> Args:
    x = _matrices(d, structure, "square", "indefinite")
    poison = d.kind != ORDINARY and d.rng.random() < 0.25
    unread = triangle(
        d.cast(np.full(x.shape, np.nan)) if poison else d.ordinary(x.shape), not upper, strict=True
    )
    return dict(x=mirrored(x, upper) if other == "mirrored" else triangle(x, upper) + unread, upper=upper)


_EIGH = Factors(ROTATION_ULPS, answers.eigh_separation)
_SYMMETRIC: dict[str, Any] = dict(
    **_ANY_MATRIX,
    options=dict(structure=_STRUCTURES, upper=[False, True], other=["mirrored", "unrelated"]),
    surrogate_gradient=lambda **_: True,
    rejects=_SQUARE,
    triggers=matrix_triggers(lambda x, upper: mirrored(x, upper)),
)
eigh = op(
    reference.eigh,
    _EIGH,
    undefined=lambda x, upper: (spoilt(mirrored(x, upper), 1), spoilt(mirrored(x, upper))),
    accepts=answers.is_eigh,
    accepts_gradient=answers.is_eigh_gradient,
    **_SYMMETRIC,
)(_one_triangle)
eigvalsh = op(
    reference.eigvalsh, _EIGH, undefined=lambda x, upper: spoilt(mirrored(x, upper), 1), **_SYMMETRIC
)(_one_triangle)
