"""Bounds for determinants and norms, in terms of the singular values."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.cases._linalg_accuracy import SVD_ULPS, Normwise
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference._matrices import finite, singular_values
from opconform.reference.base import Array

SPECTRAL = ("nuc", 2, -2)


@dataclass(frozen=True)
class Determinant(Normwise):
    """A product of pivots in any order. What one partial product loses, the others can multiply."""

    core: int = 0

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        ceiling = np.fmax(2 * singular_values(evaluation.args["x"]), 1).prod(-1)
        ceiling = ceiling[..., None, None] if evaluation.is_gradient else ceiling
        (bound,) = super().bounds(evaluation)
        return [replace(bound, terms=np.fmax(bound.terms, ceiling), underflows=ceiling)]


class LogDeterminant(Accuracy):
    """An exact sign, and a sum of logarithms. A change E of the matrix adds trace(inv(x) @ E)."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        values = singular_values(evaluation.args["x"])
        size = (np.abs(np.log(values)) + values[..., :1] / values).sum(-1)
        tight = (4 + values.shape[-1] ** 0.5) * evaluation.eps * size
        return [Bound(0.0), Bound(np.where(np.isfinite(tight), tight, 0), scale=1.0)]


def line_sums(x: Array, ord: Any) -> Array:
    """The sums among which the norms of order 1 and inf choose, in descending order."""
    return -np.sort(-np.abs(x).sum(-2 if abs(ord) == 1 else -1))


def lead(candidates: Array, ord: Any) -> Array:
    """How far the largest of some descending numbers, or for a negative order the least, is from the next."""
    if candidates.shape[-1] < 2:
        return np.full(candidates.shape[:-1], np.inf)
    return np.abs(np.diff(candidates))[..., 0 if ord > 0 else -1]


class MatrixNorm(Accuracy):
    """A sum of magnitudes, or of singular values that are each right to a few ulps of the largest."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        args, result = evaluation.args, evaluation.results[0]
        x, ord, axis = np.moveaxis(args["x"], args["axis"], (-2, -1)), args["ord"], args["axis"]
        count = max(x.shape[-2] * x.shape[-1] if ord == "fro" else max(x.shape[-2:]), 1)
        relative = ((SVD_ULPS if ord in SPECTRAL else 4) + 2 * count**0.5) * evaluation.eps

        def spread(each: Array) -> Array:
            return np.expand_dims(each, axis) if evaluation.is_gradient or args["keepdims"] else each

        if ord not in SPECTRAL:
            free: Any = False
            if evaluation.is_gradient and ord != "fro":
                sums = line_sums(x, ord)
                doubt = 4 * (relative + evaluation.storage_eps) * sums[..., 0 if ord > 0 else -1]
                free = spread(~(lead(sums, ord) > doubt)) | (args["x"] == 0)
            return [Bound(relative * np.abs(result), terms=np.abs(result), underflows=count, free=free)]
        values = singular_values(finite(x))
        top = values.max(-1, initial=0)
        if not evaluation.is_gradient:
            size = np.fmax(spread(top), result)
            return [Bound(relative * size, size, terms=4 * size, underflows=count, free=np.isinf(size))]
        least = values.min(-1, initial=np.inf)
        gap = least if ord == "nuc" else np.fmin(lead(values, ord), top if ord > 0 else least)
        turn, size = spread(relative * top / gap), np.abs(evaluation.grad()).reshape(spread(top).shape)
        return [Bound(turn * size, size, free=~(turn < 0.1))]
