"""What the declarations of elementwise activations share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.kit import Args, Draw, Op, bad_type, op
from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference.base import Array


@dataclass(frozen=True)
class Formula(Accuracy):
    """A few ulps of the terms of an elementwise formula. These exceed the result where they cancel,
    and where an exponential magnifies the rounding of its argument.
    """

    value: Callable[..., Any] | None = None
    """`value(**args)`: the size of the value's terms."""
    slope: Callable[..., Any] | None = None
    """`slope(**args)`: that of the derivative's."""
    ulps: float = 4.0
    stored: bool = False
    """Intermediates and parameters may be rounded to the case's dtype."""
    underflows: float = 4.0
    """The largest factor that multiplies an intermediate which underflows."""

    @property
    def floor(self) -> float:
        return self.ulps

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        terms = self.slope if evaluation.is_gradient else self.value
        size = terms(**evaluation.args) if terms else 0
        ulps = self.ulps * (evaluation.storage_eps if self.stored else evaluation.eps)
        if evaluation.is_gradient:
            size, ulps = size * np.abs(evaluation.grad()), 2 * ulps
        size = np.fmax(size, np.abs(evaluation.results[0]))
        stored_terms = size * evaluation.is_gradient
        return [
            Bound(ulps * size, evaluation.cotangent_scale, terms=stored_terms, underflows=self.underflows)
        ]


def with_knees(d: Draw, x: Array, knees: Sequence[float]) -> Array:
    """Among ties and boundaries, puts values at and next to the points where the formula changes."""
    if not knees or not d.floating or d.kind not in ("ties", "boundaries"):
        return x
    steps = d.rng.choice([0, 0, 1, -1, 64, -64], x.shape) * FORMAT[d.dtype].eps / 1.5
    near = d.cast(d.rng.choice(knees, x.shape) * (1 + steps))
    return np.where(d.rng.random(x.shape) < 0.4, near, x)


def activation(
    function: Callable[..., Array],
    accuracy: Accuracy,
    *,
    knees: Callable[..., Sequence[float]] = lambda **_: (),
    **fields: Any,
) -> Op:
    """`options` are the function's keywords, and `knees(**keywords)` the points where its formula changes."""

    def generate(d: Draw, **keywords: Any) -> Args:
        return dict(x=with_knees(d, d.array(d.shape()), knees(**keywords)), **keywords)

    def near_a_knee(x: Array, **keywords: Any) -> Any:
        return np.isclose(x[..., None], knees(**keywords), rtol=1e-6, atol=0).any(-1)

    fields["triggers"] = {"x is at or next to a knee": near_a_knee} | fields.get("triggers", {})
    return pointwise_op(function, accuracy, **fields)(generate)


def pointwise_op(
    function: Callable[..., Array], accuracy: Accuracy, **fields: Any
) -> Callable[[Callable[..., Args]], Op]:
    fields["rejects"] = bad_type("x") | fields.get("rejects", {})
    return op(function, accuracy, elementwise=True, **fields)
