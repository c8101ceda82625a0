"""JAX's graph mode."""

from typing import Any

import jax

from .. import mode
from ..graphs import NOT_CAPTURED, Graph


def jitted(call: Graph, examples: list[Any]) -> Graph:
    def checked(*inputs: Any) -> list[Any]:
        assert all(isinstance(x, jax.core.Tracer) for x in inputs), NOT_CAPTURED
        return call(*inputs)

    graph = jax.jit(checked)
    graph(*examples)
    return graph


mode(
    "jit",
    build=jitted,
    gradients="inside",
    refusals=dict.fromkeys(
        ("ConcretizationTypeError", "ConversionError", "NonConcreteBooleanIndexError", "concrete values"),
        "a shape or a branch depends on an array's values, which jit cannot hold",
    ),
)
