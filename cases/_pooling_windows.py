"""What the poolings with a fixed kernel share: their cases, and their triggers."""

import math
from typing import Any

import numpy as np

from opconform.cases._convolution_windows import per_axis, spelled
from opconform.cases._pooling_maxima import BELOW_FLOAT32
from opconform.cases.kit import Args, Draw
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference._convolution_windows import each, spans, windows
from opconform.reference._pooling_layout import pooling_taps
from opconform.reference.base import Array


def pooling_case(
    d: Draw,
    rank: int,
    kernel: str,
    stride: str,
    padded: bool,
    ceil_mode: bool,
    dilation: Any = 1,
    domain: Any = None,
) -> Args:
    longest = 70_100 if kernel in ("2x2", "global") else 4200
    most = [70, 300, *[300] * (rank - 1), longest] if rank < 3 else [20, 70, 20, 20, 300]
    batch, channels, *size = d.dims(2 + rank, least=[0, *[1] * (1 + rank)], most=most)
    if kernel == "global":
        sides = tuple(size)
    else:
        side = {"2x2": 2, "3x3": 3}.get(kernel)
        sides = (side,) * rank if side else per_axis(d, rank, 1, {1: 9, 2: 5, 3: 3}[rank])
        size = [
            n + d.integer(0, more)
            for n, more in zip(size, {1: [12], 2: [4, 7], 3: [2, 2, 3]}[rank], strict=True)
        ]
    padding = [min(side // 2, d.choice([1, 1, 2, 0])) * padded for side in sides]
    axes = zip(size, spans(sides, dilation), padding, each(dilation, rank, 1), strict=True)
    # An image as long as the dilation cannot fall between the taps of a window.
    shape = batch, channels, *(max(length, span - 2 * p, gap) for length, span, p, gap in axes)
    steps = (
        None
        if stride == "default"
        else per_axis(d, rank, 1, 6 if rank < 3 else 4)
        if stride == "any"
        else (int(stride),) * rank
    )
    layout = spelled(d, kernel_size=sides, stride=steps, padding=tuple(padding))
    return dict(x=d.array(shape, domain), ceil_mode=ceil_mode, **layout)


def _window_is_dropped(x: Array, kernel_size: Any, stride: Any, padding: Any = 0, **options: Any) -> bool:
    rank = x.ndim - 2
    reach = spans(each(kernel_size, rank, 1), options.get("dilation", 1))
    axes = zip(x.shape[2:], reach, each(stride or kernel_size, rank, 1), each(padding, rank, 0), strict=True)
    return options["ceil_mode"] and any(-((span - n - 2 * p) // s) * s >= n + p for n, span, s, p in axes)


def window_area(x: Array, kernel_size: Any, **_: Any) -> int:
    return math.prod(each(kernel_size, x.ndim - 2, 1))


def leaves_image(x: Array, kernel_size: Any, stride: Any, ceil_mode: bool, padding: Any = 0, **_: Any) -> Any:
    taps = pooling_taps(x, kernel_size, stride, padding, ceil_mode)
    return windows(np.zeros((1, 1, *x.shape[2:]), bool), taps, True).any(2)


def _is_small_square(x: Array, kernel_size: Any, stride: Any, **_: Any) -> bool:
    sides, steps = (set(each(value, x.ndim - 2, 1)) for value in (kernel_size, stride or kernel_size))
    return sides in ({2}, {3}, {4}, {5}) and steps in ({1}, {2})


TRIGGERS: dict[str, Any] = BELOW_FLOAT32 | {
    "ceil_mode would start a window beyond the image": _window_is_dropped,
    "the kernel is a small square with a stride of 1 or 2": _is_small_square,
    "a window has 32 or more pixels": lambda **args: window_area(**args) >= 32,
    "a window has more pixels than float16 can count": lambda **args: (
        window_area(**args) > FORMAT["float16"].max
    ),
    "the kernel is longer than the unpadded image": lambda x, kernel_size, **_: np.greater(
        kernel_size, x.shape[2:]
    ).any(),
}
