"""A chain's bound: the sum of what each step's own rounding error does to the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference._chain_steps import INPUTS, Disturb, Step, backward, forward
from opconform.reference.activations import log_softmax
from opconform.reference.base import Array

_FLOAT32 = FORMAT["float32"]
_ULPS = 4
_SATURATING = ("sigmoid", "tanh", "softmax", "log_softmax")
"""Kernels compute these to an absolute error, near 0 as well."""
_SIGNS = np.ones(1), np.random.default_rng(0).choice([-1.0, 1.0], 8191), np.array([1.0, -1.0])


def _error(name: str, op: str, value: Array, operands: Sequence[Any]) -> Array:
    """In units of eps. A sum may be reordered, so its error goes by its terms."""
    size = np.abs(value)
    if op in ("softmax", "log_softmax", "sum", "mean"):
        length = operands[0].shape[-1]
        terms = np.abs(operands[0]).sum(-1, keepdims=True)
        if name[0] == "g":
            return size + terms * length**0.5 * (op in _SATURATING)
        inner = {
            "sum": terms,
            "mean": terms / length,
            "softmax": size + _FLOAT32.eps,
            "log_softmax": 1 + size,
        }[op]
        # A kernel may subtract the log of the whole sum, which is as large as the logits.
        logits = np.abs(operands[0]).max(-1, keepdims=True) * (op in _SATURATING)
        if op == "softmax":  # that error is in the exponent
            unit = _ULPS * _FLOAT32.eps
            logits = np.minimum(np.exp(log_softmax(operands[0], axis=-1) + unit * logits) - size, 1) / unit
        return inner * length**0.5 + logits
    if op in _SATURATING:
        return size + (np.abs(operands[0]) if name[0] == "g" else 1)
    return np.abs(operands[0]) + np.abs(operands[1]) if op in ("add", "subtract") and name[0] != "g" else size


def _disturbing(only: str | None, pattern: int) -> Disturb:
    """Patterns 0 and 1 move every element one way, 2 and 3 mix the ways, and 4 and 5 part neighbours."""

    def disturb(name: str, op: str, value: Array, operands: Sequence[Any]) -> Array:
        if only not in (None, name):
            return value
        signs = (-1) ** pattern * np.resize(_SIGNS[pattern // 2][: value.size], value.shape)
        # The second term moves a zero, so that both sides of a kink are reached.
        return value + signs * (_ULPS * _FLOAT32.eps * _error(name, op, value, operands) + _FLOAT32.tiny)

    return disturb


def _program(**args: Any) -> tuple[list[Array], list[Step]]:
    if "steps" in args:
        return [args[name] for name in INPUTS], args["steps"]
    return [args["x"], args["y"], args["y"]], [(args["first"], "x", "y"), (args["second"], "t0")]


@dataclass(frozen=True)
class Propagated(Accuracy):
    all_at_once: bool = False
    """One run that moves every step together, which cannot move the result further than the sum."""

    def rough(self) -> Accuracy:
        return Propagated(all_at_once=True)

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        inputs, steps = _program(**evaluation.args)
        grad = evaluation.grad() if evaluation.is_gradient else None
        places: list[str | None] = [*INPUTS, *(f"t{n}" for n in range(len(steps)))]
        places += [
            f"g{n}.{i}"
            for n, step in enumerate(steps)
            for i in range(min(2, len(step) - 1))
            if grad is not None
        ]

        def moves(disturb: Disturb) -> list[Array]:
            values = forward(inputs, steps, disturb)
            moved = [values[f"t{len(steps) - 1}"]] if grad is None else backward(grad, values, steps, disturb)
            # A NaN means that rounding alone can take an operand out of its domain.
            return [
                np.nan_to_num(np.abs(a - b), nan=np.inf)
                for a, b in zip(moved, evaluation.results, strict=True)
            ]

        if self.all_at_once:
            return [Bound(np.where(np.isfinite(move), move / 2, 0)) for move in moves(_disturbing(None, 2))]
        totals = [_ULPS * evaluation.eps * np.abs(result) for result in evaluation.results]
        for place in places:
            each = zip(*(moves(_disturbing(place, pattern)) for pattern in range(6)), strict=True)
            totals = [total + np.max(patterns, axis=0) for total, patterns in zip(totals, each, strict=True)]
        # Rounding can land on a pole that the disturbances only jump over.
        has_pole = any(step[0] in ("log", "divide", "pow") for step in steps)
        return [
            Bound(
                total, loose=16 * total, underflows=len(places), free=has_pole & (16 * total > np.abs(result))
            )
            for total, result in zip(totals, evaluation.results, strict=True)
        ]


def _marking(low: float, high: float, ulps: float = 0) -> Disturb:
    def mark(name: str, op: str, value: Array, operands: Sequence[Any]) -> Array:
        size = np.abs(value)
        fits = (size < high) & ((size >= low) | (size == 0))
        if ulps and op != "input":
            fits &= size >= ulps * _FLOAT32.eps * _error(name, op, value, operands)
        return np.where(fits, value, np.nan)

    return mark


def leaves_the_range(**args: Any) -> Array:
    """Results that depend on a step which float32 cannot hold."""
    inputs, steps = _program(**args)
    return np.isnan(
        forward(inputs, steps, _marking(_FLOAT32.tiny * 2**8, _FLOAT32.max / 2**8))[f"t{len(steps) - 1}"]
    )


def gradient_may_leave_the_range(**args: Any) -> bool:
    """A backward pass multiplies and divides by several forward values, so each needs room and digits."""
    marked = forward(*_program(**args), _marking(_FLOAT32.tiny**0.25, _FLOAT32.max**0.25, ulps=16))
    return any(np.isnan(value).any() for value in marked.values())
