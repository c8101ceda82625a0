"""Contractions, and products of vectors, matrices and tensors."""

import itertools

import numpy as np

from opconform.cases import _products_chains as chains
from opconform.cases import _products_equations as equations
from opconform.cases._linalg_factors import SIZES, factor, product_lengths, product_triggers
from opconform.cases.kit import NUMBERS, Accumulating, Args, Draw, Ulps, bad_axis, bad_length, op
from opconform.reference import products as reference
from opconform.reference.base import Array, sum_to_shape

_LONGEST = 100_000
_INNER_MISMATCH = bad_length("x1", reason="the inner lengths differ")
_ONE_ROUNDING = Ulps(1)


def _longer_first(arrays: list[Array]) -> list[Array]:
    return [np.concatenate([arrays[0], arrays[0][..., :1]], -1), *arrays[1:]]


def _unlike_lengths(equation: str, operands: list[Array]) -> Args | None:
    if operands[0].ndim != 2 or operands[0].shape[-1] < 2:
        return None
    return dict(equation="ij,kj->ik", operands=_longer_first([operands[0]] * 2))


@op(
    reference.einsum,
    chains.Chained(),
    dtypes=NUMBERS,
    options=dict(count=[2, 1, 3], feature=equations.FEATURES, explicit=[True, False]),
    accepts=chains.einsum_is_not_finite,
    triggers=equations.TRIGGERS,
    rejects={
        "a label has two lengths": _unlike_lengths,
        "the result has an unknown label": lambda equation, **_: dict(
            equation=equation.split("-")[0] + "->q"
        ),
        "an operand is missing": lambda equation, **_: dict(equation="i," + equation),
    },
)
def einsum(d: Draw, count: int, feature: str, explicit: bool) -> Args:
    equation, shapes = equations.equation_and_shapes(d, count, feature, explicit)
    return dict(equation=equation, operands=[factor(d, shape) for shape in shapes])


@op(
    reference.tensordot,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(pairs=[1, 2, 0, 3], form=["count", "axes", "negative axes"]),
    rejects={
        "the paired lengths differ": lambda x1, x2, axes: (
            dict(x1=_longer_first([x1])[0]) if axes == 1 and x1.shape[-1] > 1 else None
        )
    },
    triggers={
        "the result has one element": lambda **args: reference.tensordot(**args).size == 1,
        "an axis is negative": lambda axes, **_: np.min(axes, initial=0) < 0,
    },
)
def tensordot(d: Draw, pairs: int, form: str) -> Args:
    left, right = d.choice((1, 2, 0)), d.choice((1, 0, 2))
    lengths = d.dims(left + pairs + right, most=_LONGEST)
    shapes = [lengths[: left + pairs], lengths[left:]]
    if form == "count":
        return dict(x1=factor(d, shapes[0]), x2=factor(d, shapes[1]), axes=pairs)
    operands, axes = [], []
    for shape, start in zip(shapes, (left, 0), strict=True):
        order = d.permutation(range(len(shape)))
        operands.append(factor(d, tuple(shape[axis] for axis in order)))
        axes.append(tuple(order.index(start + i) - len(shape) * (form != "axes") for i in range(pairs)))
    return dict(x1=operands[0], x2=operands[1], axes=tuple(axes))


@op(
    reference.inner,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(left=[2, 1, 3, 0], right=[2, 1, 3, 0]),
    rejects=_INNER_MISMATCH,
    triggers={
        "the result has one element": lambda x1, x2: reference.inner(x1, x2).size == 1,
        "an operand has one element": lambda x1, x2: 1 in (x1.size, x2.size),
        "the sum can pass 2^24": lambda x1, x2: reference.inner(np.abs(x1 * 1.0), np.abs(x2 * 1.0)) > 2**24,
    },
)
def inner(d: Draw, left: int, right: int) -> Args:
    *free, length = d.dims(max(left - 1, 0) + max(right - 1, 0) + 1, most=_LONGEST)
    shapes = (*free[: left - 1], length)[:left], (*free[max(left - 1, 0) :], length)[:right]
    return dict(x1=factor(d, shapes[0]), x2=factor(d, shapes[1]))


@op(
    reference.outer,
    _ONE_ROUNDING,
    gradient_accuracy=Accumulating(),
    dtypes=NUMBERS,
    triggers={"a product passes 2^24": lambda x1, x2: np.abs(reference.outer(x1 * 1.0, x2)) > 2**24},
)
def outer(d: Draw) -> Args:
    rows, columns = d.dims(2)
    return dict(x1=factor(d, (rows,)), x2=factor(d, (columns,)))


def _beside(d: Draw, shape: tuple[int, ...], axis: int, broadcast: bool) -> tuple[tuple[int, ...], ...]:
    """Two shapes that broadcast to `shape`, and both have its length along the axis."""
    ones = [d.integer(0, 2) if broadcast and i != axis % len(shape) else 0 for i in range(len(shape))]
    return tuple(
        tuple(1 if one == side else n for n, one in zip(shape, ones, strict=True)) for side in (1, 2)
    )


def _axis_beyond_both(x1: Array, x2: Array, axis: int) -> Args:
    return dict(axis=max(x1.ndim, x2.ndim))


@op(
    reference.vecdot,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(shapes=["equal", "broadcast", "lower rank"]),
    rejects=bad_length("x1") | {"the axis is too high": _axis_beyond_both},
    triggers={"a product passes 2^31": lambda x1, x2, axis: (np.abs(x1 * 1.0 * x2) >= 2**31).any(axis)},
)
def vecdot(d: Draw, shapes: str) -> Args:
    shape = d.shape(1)
    axis = d.axis(shape)
    first, second = _beside(d, shape, axis, shapes == "broadcast")
    if shapes == "lower rank":
        axis = axis % len(shape) - len(shape)
        first, second = d.permutation([first, second[axis:]])
    return dict(x1=factor(d, first), x2=factor(d, second), axis=axis)


def _cross_terms(x1: Array, x2: Array, axis: int) -> Array:
    x1, x2 = np.abs(x1 * 1.0), np.abs(x2 * 1.0)
    return reference._turned(x1, x2, axis) + reference._turned(x2, x1, axis)


def _cross_gradient_terms(grad: Array, x1: Array, x2: Array, axis: int) -> tuple[Array, ...]:
    return tuple(sum_to_shape(_cross_terms(grad, other, axis), x.shape) for x, other in ((x1, x2), (x2, x1)))


def _cross_fan_in(x1: Array, x2: Array, axis: int) -> int:
    return 2 * np.broadcast(x1, x2).size // max(min(x1.size, x2.size), 1)


def _vectors_of_four(x1: Array, x2: Array, axis: int) -> Args:
    return dict(x1=x1.take([0, 1, 2, 0], axis), x2=x2.take([0, 1, 2, 0], axis))


@op(
    reference.cross,
    Accumulating(terms=lambda **_: 2, magnitude=_cross_terms),
    gradient_accuracy=Accumulating(terms=_cross_fan_in, magnitude=_cross_gradient_terms),
    dtypes=NUMBERS,
    options=dict(broadcast=[False, True]),
    rejects=bad_axis() | {"the vectors have length 4": _vectors_of_four},
)
def cross(d: Draw, broadcast: bool) -> Args:
    batch = d.shape(0, 5, most=_LONGEST)
    axis = d.integer(0, len(batch))
    shape = (*batch[:axis], 3, *batch[axis:])
    first, second = _beside(d, shape, axis, broadcast)
    return dict(x1=factor(d, first), x2=factor(d, second), axis=axis - len(shape) * d.boolean())


@op(
    reference.kron,
    _ONE_ROUNDING,
    gradient_accuracy=Accumulating(),
    dtypes=NUMBERS,
    options=dict(ranks=[(2, 2), (1, 1), (3, 2), (1, 3), (2, 0), (0, 1)]),
)
def kron(d: Draw, ranks: tuple[int, int]) -> Args:
    lengths = d.permutation(d.dims(sum(ranks), most=_LONGEST))
    return dict(x1=factor(d, lengths[: ranks[0]]), x2=factor(d, lengths[ranks[0] :]))


@op(
    reference.trace,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(form=["matrix", "offset", "batch", "any axes"], square=[True, False]),
    rejects={
        "the axes are the same": lambda axis1, **_: dict(axis2=axis1),
        "the axis is too high": lambda x, **_: dict(axis2=x.ndim),
    },
    triggers={
        "the diagonal is empty": lambda x, offset, axis1, axis2: not x.diagonal(offset, axis1, axis2).size
    },
)
def trace(d: Draw, form: str, square: bool) -> Args:
    shape = list(d.shape(2, 2 if form in ("matrix", "offset") else 6, most=100 if square else 5000))
    rank = len(shape)
    axes = (
        [axis - rank * d.boolean() for axis in d.permutation(range(rank))] if form == "any axes" else [-2, -1]
    )
    if square:
        shape[axes[0]] = shape[axes[1]] = max(shape[axes[0]], shape[axes[1]])
    offset = 0 if form == "matrix" else d.choice((0, 1, -1, 2, -2, shape[axes[1]], -shape[axes[0]] - 1))
    return dict(x=d.array(tuple(shape)), offset=offset, axis1=axes[0], axis2=axes[1])


_MATRIX_TRIGGERS = product_triggers(lambda x1, x2: (x1, x2))


@op(
    reference.mv,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(size=SIZES[1:]),
    rejects=_INNER_MISMATCH | {"the vector is a matrix": lambda x1, x2: dict(x2=np.stack([x2, x2], -1))},
    triggers=_MATRIX_TRIGGERS,
)
def mv(d: Draw, size: str) -> Args:
    _, rows, length, columns = product_lengths(d, size)
    return dict(x1=factor(d, (max(rows, columns) if rows else 0, length)), x2=factor(d, (length,)))


@op(
    reference.bmm,
    Accumulating(),
    dtypes=NUMBERS,
    options=dict(size=SIZES[1:]),
    rejects=_INNER_MISMATCH
    | bad_length("x1", 0, "the stacks differ in length")
    | {"an operand is one matrix": lambda x1, x2: dict(x2=x2[0])},
    triggers=_MATRIX_TRIGGERS,
)
def bmm(d: Draw, size: str) -> Args:
    batch, rows, length, columns = product_lengths(d, size, 1)
    return dict(x1=factor(d, (*batch, rows, length)), x2=factor(d, (*batch, length, columns)))


def _baddbmm_magnitude(x: Array, batch1: Array, batch2: Array, beta: float, alpha: float) -> Array:
    x, batch1, batch2 = (np.abs(array * 1.0) for array in (x, batch1, batch2))
    return reference.baddbmm(x, batch1, batch2, beta=abs(beta), alpha=abs(alpha))


@op(
    reference.baddbmm,
    # Scaling by alpha or beta rounds twice, which counts as two more terms.
    Accumulating(terms=lambda batch1, **_: batch1.shape[-1] + 3, magnitude=_baddbmm_magnitude),
    gradient_accuracy=Accumulating(terms=lambda **_: 4),
    dtypes=NUMBERS,
    options=dict(added=["whole", "ones", "fewer axes"], beta=[1, 0, -1.7], alpha=[1, -0.6], size=SIZES[1:]),
    rejects=bad_length("batch1", reason="the inner lengths differ")
    | bad_length("x", reason="x does not broadcast to the product"),
    triggers=product_triggers(lambda batch1, batch2, **_: (batch1, batch2))
    | {
        "x broadcasts": lambda x, batch1, batch2, **_: x.shape != (*batch1.shape[:2], batch2.shape[2]),
        "x is one matrix": lambda x, **_: x.ndim == 2,
    },
)
def baddbmm(d: Draw, added: str, beta: float, alpha: float, size: str) -> Args:
    batch, rows, length, columns = product_lengths(d, size, 1)
    shape = (*batch, rows, columns)
    if added != "whole":
        shape = tuple(n if d.boolean() else 1 for n in shape) if added == "ones" else shape[d.integer(1, 3) :]
    if not d.floating:
        beta, alpha = abs(round(beta)), 1 if alpha == 1 else 2
    x, batch1 = factor(d, shape), factor(d, (*batch, rows, length))
    return dict(x=x, batch1=batch1, batch2=factor(d, (*batch, length, columns)), beta=beta, alpha=alpha)


@op(
    reference.multi_dot,
    chains.Chained(),
    dtypes=NUMBERS,
    options=dict(count=[3, 2, 4, 5], vectors=["none", "first", "last", "both"]),
    accepts=chains.chain_is_not_finite,
    rejects={
        "the inner lengths differ": lambda arrays: dict(arrays=_longer_first(arrays)),
        "there is one matrix": lambda arrays: dict(arrays=arrays[:1]),
    },
)
def multi_dot(d: Draw, count: int, vectors: str) -> Args:
    shapes: list[tuple[int, ...]] = list(itertools.pairwise(d.permutation(d.dims(count + 1, most=_LONGEST))))
    if vectors in ("first", "both"):
        shapes[0] = shapes[0][1:]
    if vectors in ("last", "both"):
        shapes[-1] = shapes[-1][:1]
    return dict(arrays=[factor(d, shape) for shape in shapes])


_POWERS = Accumulating(terms=lambda x, n, **_: 2 * (len(x) if n is None else n))


@op(
    reference.vander,
    _POWERS,
    gradient_accuracy=_POWERS,
    dtypes=NUMBERS,
    options=dict(columns=["several", "default", "few"], increasing=[False, True]),
    rejects={"n is negative": lambda **_: dict(n=-1)},
)
def vander(d: Draw, columns: str, increasing: bool) -> Args:
    n = None if columns == "default" else d.choice((2, 1, 0)) if columns == "few" else d.integer(3, 9)
    x = factor(d, d.dims(1, most=12 if n is None else _LONGEST))
    return dict(x=x, n=n, increasing=increasing)
