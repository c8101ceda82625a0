"""What the declarations of real functions share: a bound that knows their conditioning, and edge cases."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from opconform.cases._elementwise_operands import REPEATED, with_corners
from opconform.cases.kit import NUMBERS, Args, Op, Ulps, elementwise
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import DTYPE, FORMAT
from opconform.cases.kit.pointwise import Domain
from opconform.reference._elementwise_promotion import real
from opconform.reference.base import GRADIENTS, Array, sum_to_shape

Triggers = dict[str, Callable[..., Any]]


@dataclass(frozen=True)
class Sensitive(Ulps):
    """A few ulps of the result, and of how far it moves when an operand moves by an ulp.

    Near a zero or a pole the second part is the larger. `Conditioned` measures it by trial, and against
    the largest result in the array. Here it is a formula, so each element is judged alone.
    """

    value: Callable[..., Any] | None = None
    """`value(**args)`: |x f'(x)|, or the size of the terms that cancel in f."""
    slope: Callable[..., Any] | None = None
    """`slope(**args)`: the same for f'. With several operands, a mapping from the differentiable ones."""
    slope_scale: float = 0.0
    """The natural scale of f', as `scale` is that of f."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        scale = self.slope_scale if evaluation.is_gradient else self.scale
        plain = Ulps(self.count, scale).bounds(evaluation)
        return [
            replace(
                bound,
                tight=np.where(np.isfinite(result), bound.tight + self.count * evaluation.eps * size, 0),
                terms=np.fmax(bound.terms + size * evaluation.is_gradient, slope),
            )
            for bound, size, slope, result in zip(
                plain,
                self._sizes(evaluation),
                _overflowing_slopes(evaluation),
                evaluation.results,
                strict=True,
            )
        ]

    def _sizes(self, evaluation: Evaluation) -> list[Any]:
        formula = self.slope if evaluation.is_gradient else self.value
        if formula is None:
            return [0.0] * len(evaluation.results)
        args = {k: real(v) if isinstance(v, np.ndarray) else v for k, v in evaluation.args.items()}
        found = formula(**args)
        named = found if isinstance(found, Mapping) else {next(iter(args)): found}
        sizes = [
            np.fmax(np.abs(size), 0) for name, size in named.items() if isinstance(args[name], np.ndarray)
        ]
        if not evaluation.is_gradient:
            return sizes
        weights = np.abs(evaluation.grad())
        pairs = zip(sizes, evaluation.results, strict=True)
        return [sum_to_shape(np.asarray(weights * size), result.shape) for size, result in pairs]


def _overflowing_slopes(evaluation: Evaluation) -> list[Any]:
    """Where the dtype cannot hold the derivative itself, no cotangent brings it back into range."""
    if not evaluation.is_gradient:
        return [0.0] * len(evaluation.results)
    largest = next(format.max for format in FORMAT.values() if format.eps == evaluation.storage_eps)
    return [np.where(slope > largest, slope, 0) for slope in evaluation.magnitudes(cotangents=np.ones_like)]


def slope_of(function: Callable[..., Array], x: Array, **options: Any) -> Array:
    return GRADIENTS[function].formula(np.ones_like(x), x, **options)


def within_one(x: Array) -> Array:
    """Folds the rest of the line into (-1, 1), with large values next to the ends."""
    return np.where(np.abs(x * 1.0) <= 1, x, np.sign(x) * (1 - 1 / np.square(x * 1.0)))


def _landmarks(dtypes: Sequence[str]) -> Iterator[Array]:
    """Each dtype's special values, and a ladder through every range that a kernel may treat apart."""
    for dtype in (dtype for dtype in dtypes if dtype in FORMAT):
        format = FORMAT[dtype]
        ends = [0, format.subnormal, format.tiny, 1 - format.eps / 2, 1 + format.eps, format.max, np.inf]
        overflow = np.log(format.max) + np.array([-1, -0.2, 0.2, 0.6, 1, 3])
        sizes = np.array([*ends, *overflow, *2 ** np.arange(-14, 11, 0.125), *np.arange(0.25, 12, 0.25)])
        yield np.array([*sizes, *-sizes, np.nan]).astype(DTYPE[dtype])


def unary(reference: Callable[..., Any], accuracy: Accuracy, domain: Domain = None, **fields: Any) -> Op:
    """A function of one real, which takes integers too."""
    fields.setdefault("dtypes", NUMBERS)
    op = elementwise(reference, accuracy, domains=[domain], **fields)
    options: Args = {name: values[0] for name, values in fields.get("options", {}).items()}
    return replace(op, examples=[dict(x=x, **options) for x in _landmarks(op.dtypes)])


def of_two(reference: Callable[..., Any], accuracy: Accuracy, **fields: Any) -> Op:
    """A function of two arrays, checked on every pair of special values too."""
    fields["triggers"] = REPEATED | fields.get("triggers", {})
    fields.setdefault("dtypes", NUMBERS)
    return with_corners(elementwise(reference, accuracy, **fields))


def above(limit: float) -> Triggers:
    return {f"x exceeds {limit}": lambda x, **_: x > limit}


def size_between(low: float, high: float) -> Triggers:
    return {
        f"x is {low} to {high} in size": lambda x, **_: (np.abs(x * 1.0) > low) & (np.abs(x * 1.0) < high)
    }


def below(limit: float) -> Triggers:
    return {f"x is below {limit}": lambda x, **_: x < limit}


def size_above(limit: float) -> Triggers:
    return {f"x exceeds {limit} in size": lambda x, **_: np.abs(x * 1.0) > limit}


def size_below(limit: float) -> Triggers:
    return {f"x is below {limit} in size": lambda x, **_: np.abs(x * 1.0) < limit}
