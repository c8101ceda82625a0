"""How far a fast Fourier transform may be from the exact one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference._fourier_transforms import resolved
from opconform.reference.base import Array


def signal(
    x: Array, pairs: bool, half: bool, options: dict[str, Any]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The lengths and axes of a transform, given its input and keywords."""
    shape = x.shape[:-1] if pairs and not options.get("real_input") else x.shape
    if "axis" in options:
        return resolved(shape, options["n"] and (options["n"],), (options["axis"],), half=half)
    return resolved(shape, options["s"], options["axes"], half=half)


def _read(x: Array, lengths: tuple[int, ...], axes: tuple[int, ...], half: bool) -> Array:
    """The part of the input that is not cropped away."""
    counts = dict(zip(axes, (*lengths[:-1], lengths[-1] // 2 + 1 if half else lengths[-1]), strict=True))
    return x[tuple(slice(counts.get(axis)) for axis in range(x.ndim))]


def _of_each(reduce: Any, array: Array, axes: tuple[int, ...], rank: int, initial: Any) -> Array:
    """One value for each transform, in an array of the signal's rank."""
    reduced = reduce(array, (*axes, *range(rank, array.ndim)), keepdims=True, initial=initial)
    return reduced.reshape(reduced.shape[:rank])


@dataclass(frozen=True)
class Transformed(Accuracy):
    """Each of log2(n) passes is unitary but for a factor, so it adds an error of about eps times the
    spectrum's root mean square to every term, and eps times its own size to a term that stands out.
    """

    takes_pairs: bool
    gives_pairs: bool
    inverse: bool

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        x, result, half = evaluation.args["x"], evaluation.results[0], not self.gives_pairs
        lengths, axes = signal(x, self.takes_pairs, half, evaluation.args)
        rank = x.ndim - (self.takes_pairs and not evaluation.args.get("real_input"))
        n, divided = math.prod(lengths), "backward" if self.inverse else "forward"
        factor = {divided: 1 / n, "ortho": n**-0.5}.get(evaluation.args["norm"], 1)
        source = evaluation.grad() if evaluation.is_gradient else _read(x, lengths, axes, half)
        source, sizes = (np.where(np.isfinite(each), np.abs(each), 0) for each in (source, result))
        total = _of_each(np.add.reduce, source, axes, rank, 0)
        peak = _of_each(np.maximum.reduce, source, axes, rank, 0)
        # sqrt(peak * total) is at least the 2-norm, and does not overflow.
        size = np.fmax(factor * peak**0.5 * total**0.5, _of_each(np.maximum.reduce, sizes, axes, rank, 0))
        size, total = (each[..., None] if result.ndim > rank else each for each in (size, total))
        return [Bound((4 + math.log2(n)) * evaluation.eps * size, size, terms=2 * total, underflows=n)]


def _spreads(actual: Array, x: Array, pairs: bool, half: bool, options: dict[str, Any]) -> Array:
    """Which terms a NaN or an infinity reaches depends on the algorithm, but it must reach some."""
    lengths, axes = signal(x, pairs, half, options)
    rank = x.ndim - (pairs and not options.get("real_input"))
    spoilt = ~np.isfinite(_read(x, lengths, axes, half))
    shown = _of_each(np.logical_or.reduce, ~np.isfinite(actual), axes, rank, False)
    if half:  # some imaginary parts are ignored
        shown |= ~_of_each(np.logical_or.reduce, spoilt[..., 0], axes, rank, False)
    right = _of_each(np.logical_or.reduce, spoilt, axes, rank, False) & shown
    return right if half else right[..., None]


def complex_input_spreads(actual: Any, eps: float, x: Array, **options: Any) -> Array:
    return _spreads(actual[0], x, True, False, options)


def real_input_spreads(actual: Any, eps: float, x: Array, **options: Any) -> Array:
    return _spreads(actual[0], x, False, False, options)


def half_input_spreads(actual: Any, eps: float, x: Array, **options: Any) -> Array:
    return _spreads(actual[0], x, True, True, options)
