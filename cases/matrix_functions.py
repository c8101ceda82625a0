"""Determinants, powers, norms and ranks."""

import math
from typing import Any

import numpy as np

from opconform.cases import _linalg_matrices as matrices
from opconform.cases import _matrix_functions_accuracy as accuracy
from opconform.cases._linalg_accuracy import SVD_ULPS, Normwise
from opconform.cases._linalg_factors import factor
from opconform.cases._linalg_matrices import (
    LAPACK,
    far_from_singular,
    largest,
    matrix_triggers,
    spoilt,
    stack_shape,
    structured,
)
from opconform.cases._matrix_functions_accuracy import SPECTRAL
from opconform.cases.kit import FLOATS, Args, Draw, Exact, op
from opconform.reference import matrix_functions as reference
from opconform.reference._matrices import finite, singular_values, transposed
from opconform.reference.base import Array
from opconform.reference.linalg import inv

_BATCH_RANKS = (0, 1, 2)
_SQUARE = matrices.not_square("x") | matrices.VECTOR


def _has_line_of_zeros(x: Array) -> Array:
    return (x == 0).all(-1).any(-1) | (x == 0).all(-2).any(-1)


def _determinant_leaves_range(x: Array) -> bool:
    """In float32, or if that cannot hold x, in float64. Partial products count too."""
    limits = matrices.least_format(x)
    logarithms = np.log(singular_values(finite(x)) + limits.eps * largest(x)[..., 0])
    above, below = np.fmax(logarithms + 1, 0).sum(-1), np.fmin(logarithms - 1, 0).sum(-1)
    above += np.ptp(logarithms, -1) if x.size else 0  # solving for the gradient multiplies by the condition
    return bool(((above > math.log(limits.max)) | (below < math.log(limits.tiny))).any())


def _with_determinant(d: Draw, structure: str, batch_rank: int) -> Args:
    x = structured(d, stack_shape(d, batch_rank), "general" if structure == "singular" else structure)
    if structure == "singular" and x.size:
        first = x.reshape(-1, *x.shape[-2:])[0]
        (first if d.rng.random() < 0.5 else first.T)[d.rng.integers(len(first))] = 0
    return dict(x=x)


_DETERMINANT: dict[str, Any] = dict(
    **LAPACK,
    options=dict(
        structure=["general", "ill-conditioned", "needs pivoting", "triangular", "singular"],
        batch_rank=_BATCH_RANKS,
    ),
    undefined=lambda x: spoilt(x, 0),
    rejects=_SQUARE,
    triggers={
        "a determinant is below 0.001 in size": lambda x: (np.abs(reference.det(x)) < 0.001).any(),
        "a matrix is singular": lambda x: (_has_line_of_zeros(x) | (reference.det(x) == 0)).any(),
        "the matrices have order 2 or 3": lambda x: x.shape[-1] in (2, 3),
        "a determinant comes near the end of the range": _determinant_leaves_range,
    },
)
det = op(reference.det, accuracy.Determinant(), **_DETERMINANT)(_with_determinant)
slogdet = op(
    reference.slogdet,
    accuracy.LogDeterminant(),
    gradient_accuracy=Normwise(),
    valid=lambda x: far_from_singular(x[~_has_line_of_zeros(x)]),
    domain="a matrix that is far from singular in its dtype, or has a line of zeros",
    **_DETERMINANT,
)(_with_determinant)


def _power_of_norm(x: Array, n: int, exponent: int) -> Array:
    return largest(singular_values(inv(x) if n < 0 else x), 1)[..., None] ** exponent


@op(
    reference.matrix_power,
    Normwise(
        magnitude=lambda x, n: _power_of_norm(x, n, abs(n)),
        gradient_magnitude=lambda grad, x, n: abs(n) * largest(grad) * _power_of_norm(x, n, abs(n - 1)),
        reach=lambda x, n: _power_of_norm(x, n, abs(n)),
    ),
    **LAPACK | dict(dtypes=("float32", "float64", "int64", "int32")),
    options=dict(n=["0 or 1", "2 to 4", "larger", "negative"], batch_rank=_BATCH_RANKS),
    undefined=lambda x, n: spoilt(x),
    valid=lambda x, n: n >= 0 or far_from_singular(x),
    domain="a matrix that is far from singular in its dtype, if the power is negative",
    rejects=_SQUARE,
    triggers=matrix_triggers(),
)
def matrix_power(d: Draw, n: str, batch_rank: int) -> Args:
    shape = stack_shape(d, batch_rank)
    low, high = {"0 or 1": (0, 1), "2 to 4": (2, 4), "larger": (5, 12)}.get(n, (1, 5))
    if n == "negative" and d.floating:
        return dict(x=structured(d, shape, d.choice(("general", "needs pivoting"))), n=-d.integer(low, high))
    return dict(x=factor(d, shape), n=d.integer(low, high))


_LARGEST_EXPONENT = 100


def _one_norm(x: Array) -> Array:
    return largest(np.abs(x).sum(-2, keepdims=True))


@op(
    reference.matrix_exp,
    Normwise(16),
    **LAPACK | dict(longdouble=True),
    options=dict(structure=["general", "skew", "decaying", "triangular"], batch_rank=_BATCH_RANKS),
    undefined=spoilt,
    valid=lambda x: (_one_norm(finite(x)) <= 2 * _LARGEST_EXPONENT).all(),
    domain="a matrix whose 1-norm is at most 200",
    rejects=_SQUARE,
    triggers={
        "the 1-norm is above 3": lambda x: (_one_norm(x) > 3).any(),
        "the 1-norm is next to 0": lambda x: (_one_norm(x) < 100 * matrices.least_format(x).tiny).any(),
    },
)
def matrix_exp(d: Draw, structure: str, batch_rank: int) -> Args:
    *batch, _, n = stack_shape(d, batch_rank)
    drawn = d.array((*batch, min(n, 9), min(n, 9))).astype(np.float64)
    x = np.where(np.isfinite(drawn), drawn, 0) / np.fmax(largest(drawn) / _LARGEST_EXPONENT, 1)
    if structure == "skew":
        x = (x - transposed(x)) / 2
    elif structure == "decaying":
        x = x / 4 - np.eye(x.shape[-1]) * _one_norm(x) / 2
    elif structure == "triangular":
        x = np.triu(x)
    # The norm picks the degree of the approximation, so each matrix gets its own.
    x *= np.where(d.rng.random((*batch, 1, 1)) < 0.5, 1, 10 ** d.rng.uniform(-3, 0, (*batch, 1, 1)))
    x /= np.fmax(_one_norm(x) / _LARGEST_EXPONENT, 1)
    return dict(x=d.cast(np.where(np.isfinite(drawn), x, drawn)))


def _as_stack(x: Array, axis: tuple[int, int], **_: Any) -> Array:
    return np.moveaxis(x, axis, (-2, -1))


def _spoilt_spectrum(x: Array, ord: Any, axis: tuple[int, int], keepdims: bool) -> Any:
    return ord in SPECTRAL and ~np.isfinite(x).all(axis, keepdims=keepdims)


@op(
    reference.matrix_norm,
    accuracy.MatrixNorm(),
    **LAPACK | dict(dtypes=FLOATS),
    options=dict(ord=["fro", "nuc", 1, 2, math.inf], last_axes=[True, False], keepdims=[False, True]),
    undefined=_spoilt_spectrum,
    valid=lambda ord, **args: ord in ("fro", "nuc") or 0 not in _as_stack(**args).shape[-2:],
    domain="a matrix that is not empty",
    rejects={
        "the order is 3": lambda **_: dict(ord=3),
        "the axes are the same": lambda axis, **_: dict(axis=(axis[0], axis[0])),
    },
    triggers=matrix_triggers(_as_stack) | {"the order is spectral": lambda ord, **_: ord in SPECTRAL},
)
def matrix_norm(d: Draw, ord: Any, last_axes: bool, keepdims: bool) -> Args:
    named, axis = isinstance(ord, str), (-2, -1)
    shape = stack_shape(d, d.choice(_BATCH_RANKS), d.choice(("tall", "wide", "square")), least=int(not named))
    if not last_axes:
        order = d.permutation(range(len(shape)))
        shape = tuple(shape[i] for i in order)
        first, second = (order.index(len(shape) + i) - len(shape) * d.boolean() for i in axis)
        axis = first, second
    return dict(x=d.array(shape), ord=ord if named else d.choice((ord, -ord)), axis=axis, keepdims=keepdims)


def _near_a_kink(x: Array, p: Any) -> Any:
    """The norms of order 1 and inf have one where two sums tie, and where an element is 0."""
    if p in ("fro", *SPECTRAL):
        return False
    near, relative = np.False_, 30 * matrices.least_format(x).eps
    for each, doubt in ((finite(x), relative), (inv(finite(x)), relative * matrices.condition(x))):
        margin = accuracy.lead(accuracy.line_sums(each, p), p)[..., None, None] / x.shape[-1]
        near = near | (np.fmin(margin, np.abs(each).min((-2, -1), keepdims=True)) <= doubt * largest(each))
    return near


def _condition_gradient_terms(grad: Array, x: Array, p: Any) -> Array:
    """Scaling x changes nothing, so the gradients of the two norms cancel."""
    return np.abs(grad * reference.cond(x, p=p))[..., None, None] / largest(x)


@op(
    reference.cond,
    Normwise(SVD_ULPS, core=0, gradient_magnitude=_condition_gradient_terms),
    **LAPACK,
    options=dict(p=["fro", "nuc", 1, 2, math.inf], batch_rank=_BATCH_RANKS),
    undefined=lambda x, p: spoilt(x, 0),
    undefined_gradient=_near_a_kink,
    valid=lambda x, p: 0 not in x.shape[-2:] and far_from_singular(x),
    domain="a matrix that is far from singular in its dtype",
    rejects=matrices.VECTOR | {"the order is 3": lambda **_: dict(p=3)},
    triggers=matrix_triggers() | {"the order is spectral": lambda p, **_: p in SPECTRAL},
)
def cond(d: Draw, p: Any, batch_rank: int) -> Args:
    shape = stack_shape(d, batch_rank, d.choice(("square", "tall", "wide")) if p == 2 else "square", least=1)
    x = structured(d, shape, d.choice(("general", "general", "ill-conditioned", "general")))
    return dict(x=x, p=p if isinstance(p, str) else d.choice((p, -p)))


def _rank_is_in_doubt(x: Array, atol: float | None, rtol: float | None, hermitian: bool) -> Array:
    """A singular value is within rounding of the threshold. The default one is at that very level."""
    values, longer = singular_values(x), max(x.shape[-2:])
    top, eps = values[..., :1], matrices.least_format(x).eps
    if atol or rtol:
        near = np.abs(values - reference._rank_threshold(x, top, atol, rtol)) < SVD_ULPS * eps * top
    else:
        near = (values < 4 * (longer + 4) * eps * top) & ((values > 2**-51 * top) | (longer < 8))
    return near.any(-1) | spoilt(x, 0)


@op(
    reference.matrix_rank,
    Exact(),
    **LAPACK,
    options=dict(
        structure=["ill-conditioned", "repeated lines", "nearly low rank"],
        tolerance=["default", "atol", "rtol", "both"],
        form=["tall", "wide", "symmetric"],
    ),
    undefined=_rank_is_in_doubt,
    valid=lambda x, hermitian, **_: not hermitian or matrices.is_symmetric(x),
    domain="a symmetric matrix, if `hermitian` is set",
    rejects=matrices.VECTOR,
)
def matrix_rank(d: Draw, structure: str, tolerance: str, form: str) -> Args:
    def with_repeats(x: Array) -> Array:
        k = min(x.shape[-2:])
        lines = d.rng.integers(k, size=k)
        return x[..., lines, :][..., lines] if hermitian else x.take(lines, -1 if form == "tall" else -2)

    hermitian, repeated = form == "symmetric", structure == "repeated lines"
    shape = stack_shape(d, d.choice(_BATCH_RANKS), "square" if hermitian else form, least=8 * repeated)
    symmetric = "indefinite" if hermitian else None
    x = structured(d, shape, structure, symmetric=symmetric, then=with_repeats if repeated else np.asarray)
    atol = d.choice((0.5, 0.01, 3.0)) if tolerance in ("atol", "both") else None
    rtol = d.choice((0.02, 0.3)) if tolerance in ("rtol", "both") else None
    return dict(x=x, atol=atol, rtol=rtol, hermitian=hermitian)
