"""Matrix products and the inverse."""

import numpy as np

from opconform.cases import _linalg_inverse as inverse
from opconform.cases import _linalg_matrices as matrices
from opconform.cases._linalg_factors import SIZES, factor, product_lengths, product_triggers
from opconform.cases.kit import NUMBERS, Accumulating, Args, Draw, bad_length, bad_type, op
from opconform.reference import linalg as reference
from opconform.reference.base import Array


def _longer_inner_axis(x1: Array, x2: Array) -> Args | None:
    return dict(x1=np.concatenate([x1, x1[..., :1]], -1)) if x1.shape[-1] > 1 else None


def _unlike_batches(x1: Array, x2: Array) -> Args | None:
    if min(x1.ndim, x2.ndim) < 3 or min(x1.shape[-3], x2.shape[-3]) < 2:
        return None
    return dict(x1=np.concatenate([x1, x1.take([0], -3)], -3))


def _batches_differ(x1: Array, x2: Array) -> bool:
    return min(x1.ndim, x2.ndim) > 2 and x1.shape[:-2] != x2.shape[:-2]


def _lower_rank_widens(x1: Array, x2: Array) -> bool:
    lower, higher = sorted((x1.shape[:-2], x2.shape[:-2]), key=len)
    return len(lower) < len(higher) and np.broadcast_shapes(lower, higher) != higher


_INNER_MISMATCH = {"the inner lengths differ": _longer_inner_axis}
_PRODUCT_TRIGGERS = product_triggers(lambda x1, x2: (x1, x2))


@op(
    reference.matmul,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(
        operands=["matrices", "vector left", "vector right", "batches", "one batch", "broadcast"], size=SIZES
    ),
    rejects=_INNER_MISMATCH
    | {
        "the batches do not broadcast": _unlike_batches,
        "an operand is 0-d": lambda x1, x2: dict(x1=x1.take(0)[...]),
    }
    | bad_type("x2"),
    triggers=_PRODUCT_TRIGGERS
    | {
        "the batch shapes differ": _batches_differ,
        "the operand of lower rank widens the batch": _lower_rank_widens,
        "the batches differ in rank": lambda x1, x2: 2 < min(x1.ndim, x2.ndim) < max(x1.ndim, x2.ndim),
    },
)
def matmul(d: Draw, operands: str, size: str) -> Args:
    vector = operands.startswith("vector")
    batch_rank = 0 if operands == "matrices" else d.integer(0, 2) if vector else d.choice((1, 2, 1, 2, 3))
    batch, rows, inner, columns = product_lengths(d, size, batch_rank)
    batches = [batch, batch]
    if operands == "one batch":
        batches[d.integer(0, 1)] = ()
    elif operands == "broadcast":
        batches = [tuple(n if d.integer(0, 2) else 1 for n in batch) for _ in batches]
        shorter = d.integer(0, 1)
        batches[shorter] = batches[shorter][d.integer(0, batch_rank - 1) :]
    shapes = [(*batches[0], rows, inner), (*batches[1], inner, columns)]
    if vector:
        both = d.integer(0, 4) == 4
        shapes = [
            (inner,) if both or operands == side else shape
            for side, shape in zip(("vector left", "vector right"), shapes, strict=True)
        ]
    return dict(x1=factor(d, shapes[0]), x2=factor(d, shapes[1]))


@op(reference.dot, Accumulating(), dtypes=NUMBERS, rejects=_INNER_MISMATCH, triggers=_PRODUCT_TRIGGERS)
def dot(d: Draw) -> Args:
    shape = d.dims(1)
    return dict(x1=factor(d, shape), x2=factor(d, shape))


def _addmm_magnitude(x: Array, mat1: Array, mat2: Array, beta: float, alpha: float) -> Array:
    x, mat1, mat2 = (np.abs(array * 1.0) for array in (x, mat1, mat2))
    return reference.addmm(x, mat1, mat2, beta=abs(beta), alpha=abs(alpha))


@op(
    reference.addmm,
    # Scaling by alpha or beta rounds twice, which counts as two more terms.
    Accumulating(terms=lambda mat1, **_: mat1.shape[1] + 3, magnitude=_addmm_magnitude),
    gradient_accuracy=Accumulating(terms=lambda **_: 4),
    dtypes=NUMBERS,
    options=dict(
        added=["matrix", "vector", "row", "column", "0-d"], beta=[1, 0, -1.7], alpha=[1, -0.6, 2], size=SIZES
    ),
    rejects=bad_length("mat1", reason="the inner lengths differ")
    | bad_length("x", reason="x does not broadcast to the product"),
    triggers=product_triggers(lambda mat1, mat2, **_: (mat1, mat2)),
)
def addmm(d: Draw, added: str, beta: float, alpha: float, size: str) -> Args:
    _, rows, inner, columns = product_lengths(d, size)
    shapes = dict(matrix=(rows, columns), vector=(columns,), row=(1, columns), column=(rows, 1))
    if not d.floating:
        beta, alpha = (abs(round(each)) for each in (beta, alpha))
    x = factor(d, shapes.get(added, ()))
    return dict(x=x, mat1=factor(d, (rows, inner)), mat2=factor(d, (inner, columns)), beta=beta, alpha=alpha)


@op(
    reference.linear,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(rank=[2, 1, 3, 4], biased=[True, False], size=SIZES),
    rejects=bad_length("weight", reason="the inner lengths differ")
    | bad_length("bias", reason="the bias has the wrong length"),
    triggers=product_triggers(lambda x, weight, **_: (x, weight.T)),
)
def linear(d: Draw, rank: int, biased: bool, size: str) -> Args:
    batch, rows, inputs, outputs = product_lengths(d, size, max(rank - 2, 0))
    x, weight = factor(d, (*batch, rows, inputs)[-rank:]), factor(d, (outputs, inputs))
    return dict(x=x, weight=weight, bias=factor(d, (outputs,)) if biased else None)


@op(
    reference.inv,
    inverse.Inverse(),
    dtypes=("float32", "float64", "float16"),
    options=dict(structure=inverse.STRUCTURES, batch_rank=[0, 1, 2]),
    without=matrices.WHOLE_ROWS,
    longdouble=False,
    undefined=matrices.spoilt,
    accepts=inverse.has_small_residual,
    valid=inverse.far_from_singular,
    domain="a matrix that is far from singular in its dtype",
    triggers={"a singular value is below 1e-6": inverse.has_small_singular_value},
    rejects=matrices.not_square("x") | matrices.row_of_zeros("x"),
)
def inv(d: Draw, structure: str, batch_rank: int) -> Args:
    *batch, n = d.dims(batch_rank + 1, most=[*[40] * batch_rank, 70 if batch_rank == 0 else 20])
    return dict(x=matrices.structured(d, (*batch, n, n), structure))
