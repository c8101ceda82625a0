from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from opconform.cases._chain_accuracy import Propagated, gradient_may_leave_the_range, leaves_the_range
from opconform.cases.kit import NON_FINITE, Args, Draw, op
from opconform.reference import chains as reference
from opconform.reference._chain_steps import INPUTS, OPS, WHERE, Step

_BINARY = ("add", "subtract", "multiply", "divide", "maximum", "minimum")
_FUSED_OFTEN = ("add", "multiply", "divide", "subtract", "relu", "sigmoid", "exp", "log", "pow", "sum")
_NEED_POSITIVE = ("log", "sqrt", "pow")
_POSITIVE = ("abs", "square", "exp", "sigmoid", "softmax", "sqrt", "pow")
_KEEP_POSITIVE = ("add", "multiply", "divide", "maximum", "minimum", "relu", "sum", "mean", "tanh", WHERE)
_EVERY = (*OPS, WHERE)


def _program(d: Draw, ops: Sequence[str]) -> list[Step]:
    """Most steps take the one before, so that a graph has something to fuse. x and z are positive."""
    steps: list[Step] = []
    positive: set[Any] = {"x", "z", 2.0, 0.5, 3.0, 1.0}

    def append(name: str, *operands: Any) -> str:
        if name in _POSITIVE or (name in _KEEP_POSITIVE and set(operands[:2]) <= positive):
            positive.add(f"t{len(steps)}")
        steps.append((name, *operands))
        return f"t{len(steps) - 1}"

    # Signed where it can be, or a rectifier would have nothing to do.
    latest, other = "x" if set(ops[:2]) & set(_NEED_POSITIVE) else "y", "y"
    for name in ops:
        if steps and not d.integer(0, 7):
            append(d.choice(["exp", "tanh", "square"]), latest)  # a branch that the result may not use
        # Using an operand twice is what invites algebraic rewriting.
        other = d.choice([other, other, *INPUTS, *(f"t{n}" for n in range(len(steps)))])
        if name in _NEED_POSITIVE and latest not in positive:
            latest = append("abs", latest)
        if name == "pow":
            latest = append(name, latest, d.choice([2.0, 3.0, 0.5, -1.0, -0.5]))
        elif name == WHERE:
            latest = append(name, latest, other, d.choice([0.5, 0.0, 1e6]))
        elif name not in _BINARY:
            latest = append(name, latest)
        elif name in _BINARY[:4] and not d.integer(0, 4):
            latest = append(name, latest, d.choice([2.0, 0.5, 3.0, 1.0, -1.0]))
        else:
            latest = append(name, *((latest, other) if d.integer(0, 3) else (other, latest)))
    return steps


def _without_a_step(steps: Sequence[Step], **_: Any) -> Iterator[Args]:
    """What used a step takes one of its operands instead."""
    for gone in reversed(range(len(steps))) if len(steps) > 1 else ():
        for substitute in (each for each in (*steps[gone][1:], *INPUTS) if isinstance(each, str)):
            names = {f"t{gone}": substitute} | {f"t{n}": f"t{n - 1}" for n in range(gone + 1, len(steps))}
            kept = (*steps[:gone], *steps[gone + 1 :])
            yield dict(steps=[(step[0], *(names.get(each, each) for each in step[1:])) for step in kept])


def _has_step(name: str) -> Callable[..., bool]:
    return lambda steps, **_: any(step[0] == name for step in steps)


@op(
    reference.chain,
    Propagated(),
    dtypes=["float32"],
    # Each pair stands alone, since later steps could hide its fault. A number is that many steps of any kind.
    options=dict(first=_FUSED_OFTEN, then=[*_FUSED_OFTEN, 1, 2, 3, 4]),
    without=NON_FINITE,
    undefined=leaves_the_range,
    undefined_gradient=gradient_may_leave_the_range,
    triggers={f"a step is {name}": _has_step(name) for name in _EVERY},
    simpler=_without_a_step,
    structures=6,
)
def chain(d: Draw, first: str, then: str | int) -> Args:
    shape = d.shape(1, 4, least=1, most=300)
    others = [(d.broadcastable(shape) or (1,)) if not d.integer(0, 2) else shape for _ in range(2)]
    rest = [then] if isinstance(then, str) else [d.choice(_EVERY) for _ in range(then)]
    steps = _program(d, [first, *rest])
    return dict(x=d.array(shape, np.abs), y=d.array(others[0]), z=d.array(others[1], np.abs), steps=steps)


@op(
    reference.splice_graphs,
    Propagated(),
    dtypes=["float32"],
    options=dict(first=["add", "multiply"], second=["sigmoid", "negative"]),
    without=NON_FINITE,
    undefined=leaves_the_range,
)
def splice_graphs(d: Draw, first: str, second: str) -> Args:
    shape = d.shape(1, 4, least=1, most=300)
    return dict(x=d.array(shape), y=d.array(shape), first=first, second=second)
