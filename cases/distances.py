"""Distances between vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases._composed_accuracy import AtScale, range_triggers
from opconform.cases._distance_doubt import LengthDoubt, balanced, near_copy, power_exponents, tied_extremes
from opconform.cases._model_losses import Rounded
from opconform.cases.kit import Args, Draw, bad_broadcast, bad_length, bad_type, op
from opconform.cases.kit.values import Shape
from opconform.reference import distances as reference
from opconform.reference._distance_parts import lengths
from opconform.reference.base import Array, sum_to_shape

_ORDERS = [2.0, 1.0, np.inf, 3.0, 0.5, 0.0]
_NEGATIVE_ORDER = {"p is negative": lambda **_: dict(p=-1.0)}


@dataclass(frozen=True)
class _Distance:
    """Each of these ops takes norms along the last axis of some differences."""

    vectors: Callable[..., Array]
    """`vectors(**args)`: the differences."""
    gather: Callable[..., tuple[Array, ...]]
    """`gather(terms, **args)`: for each input, the sum of the terms of the differences that it is in."""
    further: Callable[..., tuple[Any, Any]] = lambda doubt, **_: (0.0, 0.0)
    """`further(doubt, **args)`: other errors of the norms, and of their slopes."""

    def _shaped(self, by_vector: Array, args: Args) -> Array:
        return by_vector if args.get("keepdims") else by_vector[..., 0]

    def _doubt(self, rounding: float, args: Args) -> LengthDoubt:
        return LengthDoubt(rounding, self.vectors(**args), args["p"], args.get("eps", 0.0))

    def _of_value(self, rounding: float, /, **args: Any) -> Array:
        doubt = self._doubt(rounding, args)
        return self._shaped(doubt.of_norms() + self.further(doubt, **args)[0], args)

    def _of_gradient(self, rounding: float, grad: Array, /, **args: Any) -> tuple[Array, ...]:
        doubt = self._doubt(rounding, args)
        slopes = doubt.of_slopes() + self.further(doubt, **args)[1]
        return self.gather(np.abs(grad).reshape(doubt.norms.shape) * slopes, **args)

    def _width(self, **args: Any) -> int:
        return self.vectors(**args).shape[-1]

    def _longest_sum(self, **args: Any) -> int:
        vectors = self.vectors(**args)
        smallest = min(value.size for value in args.values() if isinstance(value, np.ndarray))
        return vectors.shape[-1] + 2 * vectors.size // max(smallest, 1)

    def _any(self, test: Callable[[Array, float], Any]) -> Callable[..., Array]:
        """The results whose difference has an element that passes the test."""
        return lambda **args: self._shaped(test(self.vectors(**args), args["p"]).any(-1, keepdims=True), args)

    def _exponents(self, **args: Any) -> Array:
        return self._shaped(power_exponents(lengths(self.vectors(**args), args["p"]), args["p"]), args)

    def fields(self, **triggers: Any) -> dict[str, Any]:
        return dict(
            accuracy=Rounded(3, terms=self._width, slack=self._of_value),
            gradient_accuracy=AtScale(6, terms=self._longest_sum, slack=self._of_gradient),
            # Whether NaN counts as a difference is open.
            undefined=self._any(lambda vectors, p: np.isnan(vectors) & (p == 0)),
            triggers={
                "a difference is NaN": self._any(lambda vectors, _: np.isnan(vectors)),
                "a difference is infinite": self._any(lambda vectors, _: np.isinf(vectors)),
                "a difference is zero": self._any(lambda vectors, _: vectors == 0),
                "a distance is zero": self._any(lambda vectors, p: lengths(vectors, p) == 0),
                "a distance to the power p - 1 is below 1e-3": self._any(
                    lambda vectors, p: lengths(vectors, p) ** (p - 1) < 1e-3
                ),
                "the extreme is tied": self._any(tied_extremes),
                "the vectors have 32 or more elements": lambda **args: self._width(**args) >= 32,
                **range_triggers("a distance's power", self._exponents),
                **triggers,
            },
        )


def _operands(d: Draw, shape: Shape, pairing: str) -> Args:
    shapes = d.permutation([shape, d.broadcastable(shape)]) if pairing == "broadcast" else (shape, shape)
    x1, x2 = map(d.array, shapes)
    return dict(x1=x1, x2=near_copy(d, x1, x2) if pairing == "near" else x2)


def _to_operands(terms: Array, x1: Array, x2: Array, **_: Any) -> tuple[Array, ...]:
    terms = terms.reshape(np.broadcast_shapes(x1.shape, x2.shape))
    return sum_to_shape(terms, x1.shape), sum_to_shape(terms, x2.shape)


def _pairwise_subgradient(
    actual: Any, grad: Array, rounding: float, x1: Array, x2: Array, **args: Any
) -> Any:
    vectors, p = x1 - x2 + args["eps"], args["p"]
    return tied_extremes(vectors, p) & balanced(actual, (x1, x2), grad, rounding, vectors, p, args["eps"])


_PAIRINGS = ["apart", "near", "broadcast"]


@op(
    reference.pairwise_distance,
    power="p",
    options=dict(p=_ORDERS, eps=[1e-6, 0.0, 0.3], keepdims=[False, True], pairing=_PAIRINGS),
    accepts_gradient=_pairwise_subgradient,
    valid=lambda x1, x2, p, **_: np.isfinite(p) or (x1 - x2).shape[-1] > 0,
    domain="vectors that are not empty, if p is infinite",
    rejects=bad_broadcast("x2") | bad_type("x1"),
    **_Distance(lambda x1, x2, eps, **_: x1 - x2 + eps, _to_operands).fields(),
)
def pairwise_distance(d: Draw, pairing: str, **keywords: Any) -> Args:
    shape = d.shape(min_rank=1, least=int(np.isinf(keywords["p"])))
    return _operands(d, shape, pairing) | keywords


def _dist_subgradient(actual: Any, grad: Array, eps: float, x1: Array, x2: Array, p: float) -> Any:
    vectors = np.asarray(x1 - x2)
    return tied_extremes(vectors, p, None) & balanced(actual, (x1, x2), grad, eps, vectors.ravel(), p, 0)


@op(
    reference.dist,
    power="p",
    options=dict(p=[*_ORDERS, -np.inf], pairing=_PAIRINGS),
    accepts_gradient=_dist_subgradient,
    valid=lambda x1, x2, p: np.isfinite(p) or np.size(x1 - x2) > 0,
    domain="vectors that are not empty, if p is infinite",
    rejects=bad_broadcast("x2") | bad_type("x1"),
    **_Distance(lambda x1, x2, **_: np.ravel(x1 - x2), _to_operands).fields(),
)
def dist(d: Draw, p: float, pairing: str) -> Args:
    return _operands(d, d.shape(least=int(np.isinf(p))), pairing) | dict(p=p)


def _expands_the_square(x1: Array, x2: Array, p: float, compute_mode: str) -> bool:
    many = max(x1.shape[-2], x2.shape[-2]) > 25
    return p == 2 and compute_mode.startswith("use") and (many or not compute_mode.endswith("necessary"))


def _expansion_errors(doubt: LengthDoubt, x1: Array, x2: Array, **args: Any) -> tuple[Any, Any]:
    """|a|^2 + |b|^2 - 2 a.b is off by a few ulps of the squares, however close the points are."""
    if not _expands_the_square(x1, x2, **args):
        return 0.0, 0.0
    sizes = np.abs(x1)[..., :, None, :] + np.abs(x2)[..., None, :, :]
    eps = doubt.eps * (2 + np.sqrt(x1.shape[-1]))
    of_squares, squares = eps * (sizes**2).sum(-1, keepdims=True), doubt.norms**2
    of_norms = np.fmin(of_squares / doubt.norms, np.sqrt(of_squares))
    of_slopes = (np.abs(doubt.vectors) * of_squares / squares + eps * sizes) / doubt.norms
    return np.nan_to_num(of_norms, posinf=0), np.where(squares > 2 * of_squares, of_slopes, np.inf)


def _to_both_stacks(terms: Array, x1: Array, x2: Array, **_: Any) -> tuple[Array, ...]:
    return sum_to_shape(terms.sum(-2), x1.shape), sum_to_shape(terms.sum(-3), x2.shape)


def _cdist_subgradient(actual: Any, grad: Array, eps: float, x1: Array, x2: Array, p: float, **_: Any) -> Any:
    vectors = x1[..., :, None, :] - x2[..., None, :, :]
    tied = tied_extremes(vectors, p) & balanced(actual, (x1, x2), grad, eps, vectors, p, 0)
    return tied.any(-2), tied.any(-3)


def _points_nearly_meet(x1: Array, x2: Array, **_: Any) -> Array:
    gaps = lengths(reference._between_rows(x1, x2, 2), 2)[..., 0]
    return gaps <= lengths(x1, 2) / 64


@op(
    reference.cdist,
    power="p",
    options=dict(
        # The compute mode matters only for p = 2.
        path=[*((2.0, mode) for mode in reference._COMPUTE_MODES), *((p, None) for p in [*_ORDERS[1:], 1.5])],
        batch=["none", "same", "broadcast"],
        near=[False, True],
    ),
    accepts_gradient=_cdist_subgradient,
    rejects=bad_length("x2")
    | _NEGATIVE_ORDER
    | {"the compute mode is unknown": lambda **_: dict(compute_mode="fast")},
    **_Distance(
        lambda x1, x2, p, **_: reference._between_rows(x1, x2, p), _to_both_stacks, _expansion_errors
    ).fields(
        **{
            "the square is expanded": _expands_the_square,
            "two points nearly meet": _points_nearly_meet,
            "there are batch axes": lambda x1, x2, **_: max(x1.ndim, x2.ndim) > 2,
        }
    ),
)
def cdist(d: Draw, path: tuple[float, str | None], batch: str, near: bool) -> Args:
    axes = 0 if batch == "none" else d.integer(1, 2)
    *leading, rows, others, width = d.dims(axes + 3, most=[*[3] * axes, 300, 70, 4200])
    batches = [tuple(leading)] * 2
    if batch == "broadcast":
        batches = list(d.permutation([batches[0], d.broadcastable(batches[0])]))
    x1, x2 = d.array((*batches[0], rows, width)), d.array((*batches[1], others, width))
    if near and x1.size:
        x2 = near_copy(d, np.resize(x1, x2.shape), x2)
    return dict(x1=x1, x2=x2, p=path[0], compute_mode=path[1] or reference._COMPUTE_MODES[0])


def _pdist_subgradient(actual: Any, grad: Array, eps: float, x: Array, p: float) -> Any:
    first, second = np.triu_indices(len(x), 1)
    tied = tied_extremes(x[:, None] - x, p) & ~np.eye(len(x), dtype=bool)[..., None]
    return tied.any(1) & balanced(actual, (x,), grad, eps, x[first] - x[second], p, 0)


@op(
    reference.pdist,
    power="p",
    options=dict(p=[*_ORDERS, 1.5], near=[False, True]),
    accepts_gradient=_pdist_subgradient,
    rejects=_NEGATIVE_ORDER | {"the input is not a matrix": lambda x, p: dict(x=x[None])},
    **_Distance(
        reference._within_rows, lambda terms, x, p: (reference._to_rows(terms, terms, len(x)).sum(0),)
    ).fields(),
)
def pdist(d: Draw, p: float, near: bool) -> Args:
    x = d.array(d.dims(2, most=[70, 4200]))
    return dict(x=near_copy(d, np.roll(x, 1, 0), x) if near else x, p=p)
