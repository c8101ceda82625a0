"""Pooling."""

from collections.abc import Callable
from functools import partial
from typing import Any

from opconform.cases._convolution_windows import BAD_STRIDE
from opconform.cases._pooling_maxima import has_tie, is_subgradient
from opconform.cases._pooling_windows import TRIGGERS, leaves_image, pooling_case, window_area
from opconform.cases.kit import NUMBERS, Accumulating, Args, Draw, Exact, Op, op
from opconform.reference import pooling as reference
from opconform.reference._pooling_layout import pooling_taps
from opconform.reference.base import Array

_LAYOUTS: dict[str, list[Any]] = dict(
    kernel=["2x2", "3x3", "rectangular", "global"],
    stride=["default", "1", "2", "any"],
    padded=[False, True],
    ceil_mode=[False, True],
)
_REJECTS = BAD_STRIDE | {
    "the kernel is larger than the padded image": lambda x, **_: dict(
        kernel_size=max(x.shape[2:]) + 2, stride=1, padding=0
    ),
}


_AVERAGE = Accumulating(terms=lambda **args: window_area(**args) + 1)


def _average_case(d: Draw, rank: int, divisor: str, **layout: Any) -> Args:
    args = pooling_case(d, rank, **layout)
    if divisor == "given":
        return args | dict(count_include_pad=d.boolean(), divisor_override=d.integer(1, 7))
    return args | dict(count_include_pad=divisor == "with padding")


def _average(pool: Callable[..., Array], rank: int) -> Op:
    return op(
        pool,
        _AVERAGE,
        gradient_accuracy=_AVERAGE,
        options=_LAYOUTS | dict(divisor=["with padding", "without padding", *["given"] * (rank > 1)]),
        triggers=TRIGGERS | {"the window leaves the image": leaves_image},
        rejects=_REJECTS,
    )(partial(_average_case, rank=rank))


def _is_subgradient(actual: tuple[Array, ...], grad: Array, eps: float, x: Array, **layout: Any) -> Array:
    return is_subgradient(actual[0], grad, eps, x, pooling_taps(x, **layout))


_DILATIONS = {1: [2, 3, (2,)], 2: [(2, 2), (1, 2), (3, 1), (2, 3)], 3: [2, (1, 1, 2), (2, 1, 1), (1, 2, 3)]}


def _maximum_case(d: Draw, rank: int, dilated: bool, **layout: Any) -> Args:
    dilations: Any = _DILATIONS[rank]
    dilation = d.choice(dilations) if dilated else 1
    return pooling_case(d, rank, dilation=dilation, **layout) | dict(dilation=dilation)


def _maximum(pool: Callable[..., Array], rank: int, **fields: Any) -> Op:
    return op(
        pool,
        Exact(signed_zero=False),
        options=_LAYOUTS | dict(dilated=[False, False, True]),
        accepts_gradient=_is_subgradient,
        triggers=TRIGGERS
        | {"a window's maximum is tied": lambda x, **layout: has_tie(x, pooling_taps(x, **layout))},
        rejects=_REJECTS,
        **fields,
    )(partial(_maximum_case, rank=rank))


avg_pool1d = _average(reference.avg_pool1d, 1)
avg_pool2d = _average(reference.avg_pool2d, 2)
avg_pool3d = _average(reference.avg_pool3d, 3)
max_pool1d = _maximum(reference.max_pool1d, 1)
max_pool2d = _maximum(reference.max_pool2d, 2, dtypes=NUMBERS)
max_pool3d = _maximum(reference.max_pool3d, 3, dtypes=NUMBERS)
