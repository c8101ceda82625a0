"""The logarithm of the gamma function, its derivatives, and the incomplete gamma functions."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases._real_functions import Sensitive, Triggers, above, of_two, size_below, unary
from opconform.cases.kit import FLOATS, Args, Draw, Op
from opconform.reference import gamma_functions as reference
from opconform.reference.base import GRADIENTS, Array


def _derivative(order: int) -> Sensitive:
    """For the polygamma function of order n + `order`, where lgamma has order -1."""

    def movement(x: Array, n: int) -> Array:
        # Next to the pole at zero the next derivative overflows first, and this is its limit.
        if_tiny = (n + 1) * reference.polygamma(x, n=n) if n >= 0 else 1
        moved = np.where(np.abs(x) < 1e-20, if_tiny, x * reference.polygamma(x, n=n + 1))
        # Below zero, lgamma is a difference of the terms of the reflection formula.
        return moved if n >= 0 else np.abs(moved) + np.where(x < 0, np.abs(reference.lgamma(1 - x)), 0)

    return Sensitive(
        value=lambda x, n=0: movement(x, n + order), slope=lambda x, n=0: movement(x, n + order + 1)
    )


def _is_pole(x: Array, **_: int) -> Any:
    return (x <= 0) & (x == np.rint(x * 1.0))


def _either_side_of_a_pole(actual: tuple[Array], eps: float, x: Array, n: int = 0) -> Any:
    """Where the function changes sign at a pole, it has no one limit. Nor has it at -inf."""
    return (((n % 2 == 0) & _is_pole(x)) | (x == -np.inf)) & ~np.isfinite(actual[0])


_POLES: Triggers = {
    "x is a pole": _is_pole,
    "x is a fraction below -4096": lambda x, **_: (x < -4096) & ~_is_pole(x),
    "x is at or near a negative pole": lambda x, **_: (
        (x < -0.5) & (np.abs(x - np.rint(x * 1.0)) <= x / -4096)
    ),
    **size_below(10),
    **above(65536),
}


def _near_a_zero(function: Callable[[Array], Array]) -> Triggers:
    return {"the result is below 2^-6 in size": lambda x: np.abs(function(x)) < 2**-6}


lgamma = unary(
    reference.lgamma, _derivative(-1), longdouble=False, triggers=_POLES | _near_a_zero(reference.lgamma)
)
digamma = unary(
    reference.digamma,
    _derivative(0),
    longdouble=False,
    accepts=_either_side_of_a_pole,
    triggers=_POLES | _near_a_zero(reference.digamma),
)
polygamma = unary(
    reference.polygamma,
    _derivative(0),
    longdouble=False,
    options=dict(n=[1, 2, 0, 5]),
    accepts=_either_side_of_a_pole,
    triggers=_POLES,
    rejects={"the order is negative": lambda **_: dict(n=-1)},
)


def _condition(x1: Array, x2: Array, size: Array) -> Array:
    """Of a tail or the density: both are exp(-(x2 - x1 - x1 * log(x2 / x1))) times a slower factor."""
    return np.abs(x2 - x1) + x1 * np.abs(np.log(x2) - np.log(x1)) + np.sqrt(x1) + np.abs(np.log(size))


def _tail_movement(x1: Array, x2: Array) -> Array:
    tail = np.minimum(reference.gammainc(x1, x2), reference.gammaincc(x1, x2))
    return tail * _condition(x1, x2, tail)


def _density_movement(x1: Array, x2: Array) -> dict[str, Array]:
    density = GRADIENTS[reference.gammainc].formula(1, x1, x2)
    return dict(x2=density * _condition(x1, x2, density))


def _incomplete(function: Callable[..., Array]) -> Op:
    plain = of_two(
        function,
        # A series or continued fraction takes dozens of steps here, each of them rounded.
        Sensitive(16, scale=1, value=_tail_movement, slope=_density_movement, slope_scale=1),
        domains=[np.abs, np.abs],
        dtypes=FLOATS,
        longdouble=False,
    )

    def generate(d: Draw, _operands: str) -> Args:
        if _operands != "near the mean":
            return plain.generate(d, _operands=_operands)
        # Kernels change their method here, and again as the shape grows.
        scale = d.choice((1, 16, 128))
        shape = d.array(d.shape(), lambda x: np.abs(x) * scale)
        mean = shape.astype(float)
        return dict(
            x1=shape, x2=d.cast(np.abs(mean + np.sqrt(np.abs(mean)) * d.rng.normal(0, 2, mean.shape)))
        )

    return replace(plain, generate=generate, options={"_operands": ["same", "broadcast", "near the mean"]})


gammainc = _incomplete(reference.gammainc)
gammaincc = _incomplete(reference.gammaincc)
