"""Convolutions."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._convolution_windows import BAD_STRIDE, per_axis, spelled
from opconform.cases.kit import Accumulating, Args, Draw, Op, op
from opconform.reference import convolution as reference
from opconform.reference._convolution_windows import spans
from opconform.reference.base import Array

# A fast path needs several parameters to line up at once, which pairs of options would rarely give.
_WINDOWS = {
    1: ["1x1", "3x3", "rectangular"],
    2: ["1x1", "3x3", "square", "dilated", "rectangular"],
    3: ["1x1", "3x3", "rectangular"],
}
_CHANNELS = {
    1: ["dense", "many", "grouped", "depthwise"],
    2: ["dense", "many", "grouped", "depthwise", "multiplied"],
    3: ["dense", "many", "grouped", "depthwise"],
}


def _window(d: Draw, rank: int, window: str) -> tuple[Any, ...]:
    """The kernel, stride, padding and dilation."""
    some = partial(per_axis, d, rank)
    zeros, ones, twos = ((number,) * rank for number in range(3))
    match window:
        case "1x1":
            return ones, d.choice([ones, ones, twos, (*ones[1:], 2)]), d.choice([zeros] * 3 + [ones]), ones
        case "3x3":
            return (3,) * rank, d.choice([ones, ones, twos]), some(0, 1, equal=True), ones
        case "square":
            side = d.choice([2, 4, 5, 7])
            return (side,) * rank, some(1, 2, equal=True), some(0, side // 2, equal=True), ones
        case "dilated":
            return some(2, 3), some(1, 2, equal=True), some(0, 2, equal=True), some(2, 3, equal=True)
    longest, step, margin, gap = {1: (7, 3, 3, 3), 2: (4, 3, 3, 2), 3: (3, 2, 2, 2)}[rank]
    return some(1, longest), some(1, step), some(0, margin), some(1, gap)


def _sizes(d: Draw, channels: str, kernel: tuple[int, ...]) -> tuple[int, ...]:
    """The batch, the groups, a group's inputs and outputs, and the windows along each axis."""
    rank = len(kernel)
    if rank == 3:
        most = [9, 20, 20, 3, 5, 18] if channels == "many" else [18, 70, 35, 18, 18, 70]
    elif channels == "many":
        most = [20, 40, 40, *[20] * (rank - 1), 40]
    else:
        room = 4200 if math.prod(kernel) <= 9 else 300
        most = [70, 300 if room == 300 else 1100, 140, *[140] * (rank - 1), room]
    batch, inputs, outputs, *counts = lengths = d.dims(3 + rank, least=[0, *[1] * (2 + rank)], most=most)
    if rank == 3 and math.prod(lengths) > 48:
        batch, inputs, outputs, *counts = (n if n > 3 else min(n, 2) for n in lengths)
    elif max(lengths) <= 3:
        counts = [
            n + d.integer(0, more)
            for n, more in zip(counts, {1: [6], 2: [2, 6], 3: [0, 0, 2]}[rank], strict=True)
        ]
    groups = d.integer(2, 3) if channels == "grouped" else 1
    if channels == "many":
        widths = [8, 4, 9, 15, 16, 17, 32] if rank < 3 else [8, 4, 4, 5, 16]
        inputs, outputs = (max(n, d.choice(widths)) for n in (inputs, outputs))
    elif channels in ("depthwise", "multiplied"):
        multiplier = d.integer(2, 3) if channels == "multiplied" else 1 if rank == 2 else d.choice([1, 1, 2])
        groups, inputs, outputs = max(inputs, outputs, 2), 1, multiplier
    return batch, groups, inputs, outputs, *counts


def _weights_that_meet_zeros(convolve: Any, *, transposed: bool) -> Any:
    """A kernel may skip padding and the gaps of a stride, or multiply them: 0 * inf tells the two apart."""

    def undefined(x: Array, weight: Array, bias: Array | None, **options: Any) -> Any:
        if np.isfinite(weight).all():
            return False
        marked = 1.0 * ~np.isfinite(weight)
        each = marked.reshape(*marked.shape[:2], -1).sum(2)
        every = each.reshape(options["groups"], -1, each.shape[1]).sum(1) if transposed else each.sum(1)
        return convolve(np.ones((1, *x.shape[1:])), marked, **options) < every.reshape(
            -1, *[1] * (x.ndim - 2)
        )

    return undefined


def _opposite_non_finite(x: Array, weight: Array, **_: Any) -> dict[str, bool]:
    """The backward pass has gaps of its own, even where the forward pass has none."""
    return dict(x=not np.isfinite(weight).all(), weight=not np.isfinite(x).all())


def _longer(array: Array, axis: int) -> Array:
    return np.concatenate([array, array.take([0], axis)], axis)


_REJECTS = BAD_STRIDE | {
    "the channels do not match": lambda x, **_: dict(x=_longer(x, 1)),
    "the bias is too long": lambda bias, **_: (
        dict(bias=_longer(bias, 0)) if bias is not None and bias.size > 1 else None
    ),
}


_TRIGGERS: dict[str, Any] = {
    "some pixel or weight is not finite": lambda x, weight, **_: (
        not (np.isfinite(x).all() and np.isfinite(weight).all())
    ),
    "a kernel of one tap and under 8 channels has a stride": lambda weight, stride, **_: (
        math.prod(weight.shape[2:]) == 1 and weight.shape[1] < 8 and np.max(stride) > 1
    ),
}


def _is_dilated(weight: Array, dilation: Any, **_: Any) -> bool:
    return spans(weight.shape[2:], dilation) != weight.shape[2:]


def _multiplies(weight: Array, groups: int, **_: Any) -> bool:
    return bool(weight.shape[1] == 1 < groups < len(weight))


def _oversized_kernel(x: Array, weight: Array, **_: Any) -> Args | None:
    return dict(x=x[:, :, :1], stride=1, padding=0) if weight.shape[2] > 1 else None


def _forward_case(d: Draw, rank: int, window: str, channels: str, bias: bool) -> Args:
    kernel, stride, padding, dilation = _window(d, rank, window)
    batch, groups, inputs, outputs, *counts = _sizes(d, channels, kernel)
    if window == "same":
        size, stride, padding = counts, (1,) * rank, "same"
    else:
        axes = zip(counts, spans(kernel, dilation), stride, padding, strict=True)
        size = [max(1, (count - 1) * s + span - 2 * p + d.integer(0, s - 1)) for count, span, s, p in axes]
    return dict(
        x=d.array((batch, groups * inputs, *size)),
        weight=d.array((groups * outputs, inputs, *kernel)),
        bias=d.array((groups * outputs,)) if bias else None,
        groups=groups,
        **spelled(d, stride=stride, padding=padding, dilation=dilation),
    )


def _forward(convolve: Callable[..., Array], rank: int) -> Op:
    return op(
        convolve,
        Accumulating(),
        undefined_gradient=_opposite_non_finite,
        options=dict(window=[*_WINDOWS[rank], "same"], channels=_CHANNELS[rank], bias=[False, True]),
        undefined=_weights_that_meet_zeros(convolve, transposed=False),
        triggers=_TRIGGERS
        | {"the kernel is dilated": _is_dilated}
        | {"each channel is convolved alone, several times": _multiplies},
        rejects=_REJECTS | {"the kernel is larger than the padded image": _oversized_kernel},
    )(partial(_forward_case, rank=rank))


def _transposed_case(d: Draw, rank: int, window: str, channels: str, bias: bool, extended: bool) -> Args:
    kernel, stride, padding, dilation = _window(d, rank, window)
    batch, groups, inputs, outputs, *size = _sizes(d, channels, kernel)
    if extended and max(*stride, *dilation) == 1:
        stride = (2,) * rank
    limits = [max(s, gap) - 1 if extended else 0 for s, gap in zip(stride, dilation, strict=True)]
    extra = tuple(d.choice([limit, limit, min(limit, 1), 0]) for limit in limits)
    axes = zip(size, spans(kernel, dilation), stride, padding, strict=True)
    padding = tuple(min(p, ((length - 1) * s + span - 1) // 2) for length, span, s, p in axes)
    return dict(
        x=d.array((batch, groups * inputs, *size)),
        weight=d.array((groups * inputs, outputs, *kernel)),
        bias=d.array((groups * outputs,)) if bias else None,
        groups=groups,
        **spelled(d, stride=stride, padding=padding, output_padding=extra, dilation=dilation),
    )


def _transposed(convolve: Callable[..., Array], rank: int) -> Op:
    triggers: dict[str, Any] = {
        "the result is extended": lambda output_padding, **_: np.any(output_padding),
        "output padding reaches the stride": lambda output_padding, stride, **_: np.greater_equal(
            output_padding, stride
        ).any(),
    }
    if rank == 2:
        triggers |= {
            "the height has output padding": lambda output_padding, **_: np.ravel(output_padding)[0] > 0,
            "only the width has output padding": lambda output_padding, **_: (
                np.ravel(output_padding)[0] == 0 < np.ravel(output_padding)[-1]
            ),
        }
    return op(
        convolve,
        Accumulating(),
        undefined_gradient=_opposite_non_finite,
        options=dict(
            window=_WINDOWS[rank], channels=_CHANNELS[rank], bias=[False, True], extended=[False, True]
        ),
        undefined=_weights_that_meet_zeros(convolve, transposed=True),
        triggers=_TRIGGERS | triggers,
        rejects=_REJECTS,
    )(partial(_transposed_case, rank=rank))


conv1d = _forward(reference.conv1d, 1)
conv2d = _forward(reference.conv2d, 2)
conv3d = _forward(reference.conv3d, 3)
conv_transpose1d = _transposed(reference.conv_transpose1d, 1)
conv_transpose2d = _transposed(reference.conv_transpose2d, 2)
conv_transpose3d = _transposed(reference.conv_transpose3d, 3)


def _local_weights_on_padding(x: Array, weight: Array, **geometry: Any) -> Array:
    marked = 1.0 * ~np.isfinite(weight)
    return reference.local_conv2d(np.ones((1, *x.shape[1:])), marked, **geometry) < marked.sum((3, 4, 5))


@op(
    reference.local_conv2d,
    Accumulating(),
    options=dict(window=["plain", "strided", "padded", "strided and padded"]),
    undefined=_local_weights_on_padding,
    undefined_gradient=_opposite_non_finite,
    rejects=BAD_STRIDE
    | {
        "the channels do not match": _REJECTS["the channels do not match"],
        "the filters have a row too many": lambda weight, **_: dict(weight=_longer(weight, 1)),
    },
)
def local_conv2d(d: Draw, window: str) -> Args:
    strided, padded = "strided" in window, "padded" in window
    batch, inputs, outputs, *counts = d.dims(5, least=[0, 1, 1, 1, 1], most=[70, 140, 70, 20, 70])
    kernel, stride, padding = (
        per_axis(d, 2, *ends) for ends in ((1, 3), (1, 1 + 2 * strided), (0, 2 * padded))
    )
    axes = list(zip(kernel, stride, padding, strict=True))
    size = [
        max(1, (n - 1) * s + k - 2 * p + d.integer(0, s - 1))
        for n, (k, s, p) in zip(counts, axes, strict=True)
    ]
    windows = ((n + 2 * p - k) // s + 1 for n, (k, s, p) in zip(size, axes, strict=True))
    return dict(
        x=d.array((batch, inputs, *size)),
        weight=d.array((outputs, *windows, inputs, *kernel)),
        **spelled(d, stride=stride, padding=padding),
    )
