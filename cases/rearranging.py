"""Layers that move pixels."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._convolution_windows import BAD_STRIDE, per_axis, spelled
from opconform.cases.kit import ALL, FLOATS, Accumulating, Args, Draw, Exact, Op, op
from opconform.reference import rearranging as reference
from opconform.reference._convolution_windows import spans
from opconform.reference.base import Array


def _blocks(d: Draw) -> tuple[int, ...]:
    """Any batch axes, the channels, the height and the width. Most have the one batch axis that is usual."""
    shape = d.shape(d.choice([4, 4, 4, 4, 3]), d.choice([4, 4, 5]), most=1100)
    return shape if 0 not in shape[-3:] else (0, *(max(length, 1) for length in shape[-3:]))


@op(
    reference.pixel_shuffle,
    Exact(),
    dtypes=ALL,
    options=dict(factor=[2, 3, 1]),
    rejects={
        "the factor is zero": lambda **_: dict(upscale_factor=0),
        "the factor's square does not divide the channels": lambda x, **_: dict(
            upscale_factor=x.shape[-3] + 1
        ),
    },
)
def pixel_shuffle(d: Draw, factor: int) -> Args:
    *batch, channels, height, width = _blocks(d)
    return dict(x=d.array((*batch, channels * factor**2, height, width)), upscale_factor=factor)


@op(
    reference.pixel_unshuffle,
    Exact(),
    dtypes=ALL,
    options=dict(factor=[2, 3, 1]),
    rejects={
        "the factor is zero": lambda **_: dict(downscale_factor=0),
        "the factor does not divide the width": lambda x, downscale_factor: (
            dict(x=x[..., 1:].copy()) if downscale_factor > 1 else None
        ),
    },
)
def pixel_unshuffle(d: Draw, factor: int) -> Args:
    *leading, height, width = _blocks(d)
    return dict(x=d.array((*leading, height * factor, width * factor)), downscale_factor=factor)


@op(
    reference.channel_shuffle,
    Exact(),
    dtypes=ALL,
    options=dict(groups=[2, 3, 1]),
    rejects={
        "there are no groups": lambda **_: dict(groups=0),
        "the groups do not divide the channels": lambda x, **_: dict(groups=x.shape[1] + 1),
    },
)
def channel_shuffle(d: Draw, groups: int) -> Args:
    rank = d.choice([4, 4, 4, 4, 3, 5])
    batch, channels, *size = d.dims(rank, least=[0, *[1] * (rank - 1)], most=4200)
    return dict(x=d.array((batch, groups * channels, *size)), groups=groups)


@op(
    reference.fold,
    Accumulating(),
    dtypes=FLOATS,
    options=dict(stride=["1", "kernel", "any"], padded=[False, True], dilated=[False, True]),
    rejects=BAD_STRIDE
    | {"there is a block too many": lambda x, **_: dict(x=np.concatenate([x, x[..., :1]], 2))},
)
def fold(d: Draw, stride: str, padded: bool, dilated: bool) -> Args:
    batch, channels, *counts = d.dims(4, least=[0, 1, 1, 1], most=[70, 300, 300, 1100])
    kernel = per_axis(d, 2, 1, 3, equal=d.boolean())
    steps = per_axis(d, 2, 1, 4) if stride == "any" else kernel if stride == "kernel" else (1, 1)
    dilation = per_axis(d, 2, 1, 3) if dilated else (1, 1)
    covered = [
        (n - 1) * s + span + d.integer(0, s - 1)
        for n, s, span in zip(counts, steps, spans(kernel, dilation), strict=True)
    ]
    padding = tuple(min(d.choice([1, 2, 0]) * padded, (length - 1) // 2) for length in covered)
    size = tuple(length - 2 * p for length, p in zip(covered, padding, strict=True))
    return dict(
        x=d.array((batch, channels * math.prod(kernel), math.prod(counts))),
        **spelled(d, output_size=size, kernel_size=kernel, dilation=dilation, padding=padding, stride=steps),
    )


def _unpooling_case(d: Draw, rank: int, stride: str, padded: bool, sized: bool) -> Args:
    most = [70, 300, *[70] * (rank - 1), 4200] if rank < 3 else [20, 70, 20, 20, 140]
    shape = d.dims(2 + rank, least=[0, *[1] * (1 + rank)], most=most)
    kernel = per_axis(d, rank, 2 if padded else 1, 3, equal=d.boolean())
    steps = kernel if stride == "default" else per_axis(d, rank, 1, 3)
    covered = [(n - 1) * s + k for n, s, k in zip(shape[2:], steps, kernel, strict=True)]
    # The result keeps room for every element.
    padding = tuple(
        int(padded and k > 1 and length - 2 >= n)
        for length, n, k in zip(covered, shape[2:], kernel, strict=True)
    )
    size = tuple(
        length - 2 * p + d.integer(0, s - 1) * sized
        for length, p, s in zip(covered, padding, steps, strict=True)
    )
    pixels = d.rng.random((*shape[:2], math.prod(size))).argsort()[..., : math.prod(shape[2:])]
    return dict(
        x=d.array(shape),
        indices=(np.sort(pixels) if d.boolean() else pixels).reshape(shape).copy(),
        output_size=size if sized else None,
        **spelled(d, kernel_size=kernel, stride=None if stride == "default" else steps, padding=padding),
    )


def _one_past_the_end(x: Array, indices: Array, **geometry: Any) -> Args:
    spoilt = indices.copy()
    spoilt.flat[0] = math.prod(reference._unpooled_size(x, **geometry))
    return dict(indices=spoilt)


def _unpooling(unpool: Callable[..., Array], rank: int) -> Op:
    return op(
        unpool,
        Exact(),
        dtypes=(*FLOATS, "int64"),
        options=dict(stride=["default", "any"], padded=[False, True], sized=[False, True]),
        rejects={"an index is beyond the plane": _one_past_the_end},
    )(partial(_unpooling_case, rank=rank))


max_unpool1d = _unpooling(reference.max_unpool1d, 1)
max_unpool2d = _unpooling(reference.max_unpool2d, 2)
max_unpool3d = _unpooling(reference.max_unpool3d, 3)
