"""Short programs of other ops. Graph modes fuse and rewrite these, which no single op gives them cause to."""

from collections.abc import Sequence

from opconform.reference._chain_steps import Step, backward, forward
from opconform.reference.base import Array, gradient_of


def chain(x: Array, y: Array, z: Array, *, steps: Sequence[Step]) -> Array:
    """The result of the last of the steps, such as `[("add", "x", "y"), ("relu", "t0")]`.

    A step names an op and its operands: x, y, z, a number, or t0, t1, ... for the results of earlier steps.
    Reductions and softmax work along the last axis, and keep it. `("where", a, b, limit)` is a where
    a > limit, and b elsewhere.
    """
    return forward((x, y, z), steps)[f"t{len(steps) - 1}"]


@gradient_of(chain)
def _(grad: Array, x: Array, y: Array, z: Array, *, steps: Sequence[Step]) -> tuple[Array, ...]:
    return tuple(backward(grad, forward((x, y, z), steps), steps))


def splice_graphs(x: Array, y: Array, *, first: str, second: str) -> Array:
    """second(first(x, y)), from two graphs that are saved apart and joined after loading."""
    return chain(x, y, y, steps=[(first, "x", "y"), (second, "t0")])
