"""Layers over a table of weights."""

import numpy as np

from opconform.reference.base import Array, Index, convention, gradient_of


def _is_padding(indices: Index, weight: Array, padding_idx: int | None) -> Array:
    if weight.ndim != 2 or ((indices < 0) | (indices >= len(weight))).any():
        raise IndexError("every index must name a row of a matrix")
    if padding_idx is not None and not -len(weight) <= padding_idx < len(weight):
        raise IndexError("padding_idx must name a row")
    return np.asarray(indices == (-1 if padding_idx is None else padding_idx % len(weight)))[..., None]


@convention(
    "padding", row="the padding index gives its row like any other", zeros="the padding index gives zeros"
)
def embedding(
    indices: Index,
    weight: Array,
    *,
    padding_idx: int | None = None,
    scale_grad_by_freq: bool = False,
    padding: str = "row",
) -> Array:
    """The row of `weight` that each index names, along a new last axis.

    Row `padding_idx` gets no gradient. `scale_grad_by_freq` divides a row's gradient by how often it is used.
    """
    return np.where(_is_padding(indices, weight, padding_idx) & (padding == "zeros"), 0, weight[indices])


@gradient_of(embedding)
def _(
    grad: Array,
    indices: Index,
    weight: Array,
    *,
    padding_idx: int | None,
    scale_grad_by_freq: bool,
    padding: str = "row",
) -> Array:
    sums = np.zeros(weight.shape, grad.dtype)
    np.add.at(sums, indices, grad * ~_is_padding(indices, weight, padding_idx))
    uses = np.bincount(indices.ravel(), minlength=len(weight))
    return sums / np.maximum(uses, 1)[:, None] if scale_grad_by_freq else sums


def bilinear(x1: Array, x2: Array, weight: Array, bias: Array | None = None) -> Array:
    """x1 @ weight[o] @ x2 + bias[o] for each output o, over the last axis. The inputs' other axes match."""
    if (
        x1.shape[:-1] != x2.shape[:-1]
        or weight.shape[1:] != (x1.shape[-1], x2.shape[-1])
        or 0 in weight.shape
    ):
        raise ValueError("expected shapes (..., I), (..., J) and (outputs, I, J), with no empty features")
    if bias is not None and bias.shape != weight.shape[:1]:
        raise ValueError("bias must have one element for each output")
    forms = np.einsum("...i,oij,...j->...o", x1, weight, x2)
    return forms if bias is None else forms + bias


@gradient_of(bilinear)
def _(grad: Array, x1: Array, x2: Array, weight: Array, bias: Array | None = None) -> tuple[Array, ...]:
    rows = (array.reshape(-1, array.shape[-1]) for array in (grad, x1, x2))
    return (
        np.einsum("...o,oij,...j->...i", grad, weight, x2),
        np.einsum("...o,oij,...i->...j", grad, weight, x1),
        np.einsum("no,ni,nj->oij", *rows),
        grad,
    )
