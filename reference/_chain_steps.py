"""Runs a chain's steps through the references of their ops, forwards and backwards."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform.reference import activations, elementwise, reductions
from opconform.reference.base import GRADIENTS, Array, sum_to_shape

Step = tuple[Any, ...]
Disturb = Callable[[str, str, Array, Sequence[Any]], Array]
"""`disturb(name, op, value, operands)` may change a value as soon as it is made."""

INPUTS = ("x", "y", "z")
_ALONG_ROWS = dict(axis=-1, keepdims=True)
_ELEMENTWISE = "add subtract multiply divide maximum minimum pow negative abs square sqrt exp log"
OPS: dict[str, tuple[Callable[..., Array], dict[str, Any]]] = {
    **{name: (getattr(elementwise, name), {}) for name in _ELEMENTWISE.split()},
    **{
        name: (getattr(activations, name), {})
        for name in ("relu", "sigmoid", "tanh", "softmax", "log_softmax")
    },
    "sum": (reductions.sum, _ALONG_ROWS),
    "mean": (reductions.mean, _ALONG_ROWS),
}
WHERE = "where"


def _untouched(name: str, op: str, value: Array, operands: Sequence[Any]) -> Array:
    return value


def _operands(values: dict[str, Array], step: Step) -> list[Any]:
    return [values[each] if isinstance(each, str) else each for each in step[1:]]


def forward(
    inputs: Sequence[Array], steps: Sequence[Step], disturb: Disturb = _untouched
) -> dict[str, Array]:
    """Every value by its name. The last is the result."""
    if not steps or min(each.ndim for each in inputs) == 0:
        raise ValueError("a chain needs a step, and an axis in each input")
    values = {name: disturb(name, "input", value, ()) for name, value in zip(INPUTS, inputs, strict=True)}
    for number, step in enumerate(steps):
        op, operands = step[0], _operands(values, step)
        if op == WHERE:
            a, b, limit = operands
            result = np.where(np.isnan(a), a, np.where(a > limit, a, b))
        else:
            result = OPS[op][0](*operands, **OPS[op][1])
        values[f"t{number}"] = disturb(f"t{number}", op, result, operands)
    return values


def backward(
    grad: Array, values: dict[str, Array], steps: Sequence[Step], disturb: Disturb = _untouched
) -> list[Array]:
    """The gradients of the inputs. A step that the result does not use contributes nothing."""
    grads = {f"t{len(steps) - 1}": grad}
    for number, step in reversed(list(enumerate(steps))):
        if (incoming := grads.get(f"t{number}")) is None:
            continue
        op, operands = step[0], _operands(values, step)
        if op == WHERE:
            parts = incoming * (operands[0] > operands[2]), incoming * ~(operands[0] > operands[2])
        else:
            parts = GRADIENTS[OPS[op][0]].formula(incoming, *operands, **OPS[op][1])
        for i, (name, part) in enumerate(
            zip(step[1:], parts if isinstance(parts, tuple) else [parts], strict=False)
        ):
            if isinstance(name, str):
                part = disturb(f"g{number}.{i}", op, np.asarray(part), [incoming])
                whole = np.broadcast_to(part, np.broadcast_shapes(part.shape, values[name].shape))
                grads[name] = grads.get(name, 0) + sum_to_shape(whole, values[name].shape)
    return [grads.get(name, np.zeros_like(values[name])) for name in INPUTS]
