"""The vocabulary of references: array roles, gradients and named conventions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

Array: TypeAlias = npt.NDArray[Any]
"""Data. It has the case's dtype, and a gradient if it is a positional parameter."""
Index: TypeAlias = Annotated[Array, "structural"]
"""Integer positions or labels. They are int64 whatever the case's dtype."""
Mask: TypeAlias = Annotated[Array, "structural"]
"""Booleans that select."""

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Gradient:
    formula: Callable[..., Any]
    wrt: tuple[str, ...] | None


GRADIENTS: dict[Callable[..., Any], Gradient] = {}
CONVENTIONS: dict[Callable[..., Any], dict[str, dict[str, str]]] = {}


def gradient_of(
    *references: Callable[..., Any], wrt: Sequence[str] | None = None
) -> Callable[[Function], Function]:
    """Registers a vector-Jacobian product, `formula(grad, <the reference's parameters>)`.

    `grad` mirrors the result: an array, a list, or a tuple with None for each integer output.
    The formula returns one gradient, or a tuple with one for each name in `wrt` (by default the
    positional `Array` parameters). It leaves broadcast axes unsummed: the caller sums them, and
    so learns the size of the terms.
    """

    def register(formula: Function) -> Function:
        for reference in references:
            GRADIENTS[reference] = Gradient(formula, None if wrt is None else tuple(wrt))
        return formula

    return register


def convention(keyword: str, /, **variants: str) -> Callable[[Function], Function]:
    """Declares that a keyword parameter picks among documented meanings of the op, each described."""

    def register(reference: Function) -> Function:
        CONVENTIONS.setdefault(reference, {})[keyword] = variants
        return reference

    return register


def sum_to_shape(terms: Array, shape: tuple[int, ...]) -> Array:
    """The adjoint of broadcasting."""
    if terms.shape == shape:
        return terms
    if (whole := np.broadcast_shapes(terms.shape, shape)) != terms.shape:
        terms = np.broadcast_to(terms, whole)
    extra = terms.ndim - len(shape)
    axes = (*range(extra), *(extra + axis for axis, length in enumerate(shape) if length == 1))
    return np.asarray(terms.sum(axes)).reshape(shape)


def adjoint_of_moving(move: Callable[[Array], Array], grad: Array, x: Array) -> Array:
    """The gradient of any op that only copies elements of `x`, found by moving their positions.

    `move` must put 0 where the result does not come from `x`.
    """
    sources = np.asarray(move(np.arange(1, x.size + 1).reshape(x.shape)))
    sums = np.zeros(x.size + 1, grad.dtype)
    np.add.at(sums, sources.ravel(), np.ravel(grad))
    return sums[1:].reshape(x.shape)
