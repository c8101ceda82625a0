"""Selection that skips NaN, divisibility, and small fused formulas."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from opconform.cases import _elementwise_answers as answers
from opconform.cases._elementwise_operands import REPEATED
from opconform.cases._real_functions import Sensitive, of_two
from opconform.cases.kit import ALL, INTEGERS, NUMBERS, Args, Draw, Exact, Op, elementwise
from opconform.reference import arithmetic as reference
from opconform.reference.base import Array

_SELECTED = Exact(signed_zero=False)


def _often_zero(values: Array) -> Array:
    return np.where((values * 8 if values.dtype.kind == "f" else values) % 3 < 1, 0, values)


positive = elementwise(reference.positive, Exact(), dtypes=NUMBERS)
heaviside = of_two(reference.heaviside, _SELECTED, domains=[_often_zero])
fmax = of_two(reference.fmax, _SELECTED, dtypes=ALL, accepts_gradient=answers.split_between_maxima)
fmin = of_two(reference.fmin, _SELECTED, dtypes=ALL, accepts_gradient=answers.split_between_minima)


def _size(x: Array) -> Array:
    """As uint64, which holds that of the lowest integer too."""
    return np.abs(x.astype(np.int64)).astype(np.uint64)


def _product_overflows(first: Array, second: Array, like: Array) -> Any:
    room = np.uint64(np.iinfo(like.dtype).max) // np.maximum(_size(second), 1)
    return (second != 0) & (_size(first) > room)


def _gcd_overflows(x1: Array, x2: Array) -> Any:
    return np.gcd(_size(x1), _size(x2)) > np.iinfo(x1.dtype).max


def _lcm_overflows(x1: Array, x2: Array) -> Any:
    return _product_overflows(_size(x1) // np.maximum(np.gcd(_size(x1), _size(x2)), 1), x2, x1)


def _divisibility(function: Callable[..., Array], overflows: Callable[..., Any]) -> Op:
    plain = of_two(
        function,
        Exact(),
        dtypes=INTEGERS,
        undefined=overflows,
        triggers={
            "an operand is the lowest integer": lambda x1, x2: (
                answers.is_lowest_integer(x1) | answers.is_lowest_integer(x2)
            ),
            "the product overflows": lambda x1, x2: _product_overflows(x1, x2, x1),
        },
    )

    def generate(d: Draw, _operands: str) -> Args:
        if _operands != "common factor":
            return plain.generate(d, _operands=_operands)
        shape = d.shape()
        factor = d.rng.integers(1, np.iinfo(d.dtype).max // 100 + 4, shape)
        return dict(x1=d.cast(d.array(shape) * factor), x2=d.cast(d.array(shape) * factor))

    return replace(plain, generate=generate, options={"_operands": ["same", "broadcast", "common factor"]})


gcd = _divisibility(reference.gcd, _gcd_overflows)
lcm = _divisibility(reference.lcm, _lcm_overflows)


def _no_number_from_an_infinity(
    actual: tuple[Array], eps: float, start: Array, end: Array, weight: Array
) -> Any:
    """Whether an infinite operand gives NaN or an infinity depends on how the formula is arranged."""
    return (np.isinf(start) | np.isinf(end) | np.isinf(weight)) & ~np.isfinite(actual[0])


lerp = elementwise(
    reference.lerp,
    Sensitive(
        2,
        value=lambda start, end, weight: np.abs(start) + np.abs(weight * (end - start)),
        slope=lambda start, end, weight: dict(start=weight, end=0, weight=0),  # 1 - weight cancels near 1
    ),
    domains=[None, None, lambda weight: np.where(np.abs(weight) < 2, np.abs(weight), weight)],
    scalars=True,
    accepts=_no_number_from_an_infinity,
    triggers=REPEATED,
)


def _with_whole_value_for_integers(plain: Op) -> Op:
    def generate(d: Draw, _operands: str, value: float) -> Args:
        return plain.generate(d, _operands=_operands, value=value if d.floating else int(abs(value)))

    return replace(plain, generate=generate)


addcmul = _with_whole_value_for_integers(
    elementwise(
        reference.addcmul,
        Sensitive(2, value=lambda x, x1, x2, value: np.abs(x) + np.abs(value * x1 * x2)),
        dtypes=NUMBERS,
        options=dict(value=[1, 0.1, -2.5]),
        triggers=REPEATED,
    )
)
