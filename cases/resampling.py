"""Resampling."""

import math
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._resampling_accuracy import Resampled, beside_non_finite, other_right_answers
from opconform.cases.kit import FLOATS, Args, Draw, op
from opconform.reference import resampling as reference
from opconform.reference._resampling_grid import source_coordinates
from opconform.reference.base import Array

_FACTORS = {"whole": [2.0, 3.0, 4.0], "up": [1.5, 1.25, 1.7, 2.3], "down": [0.5, 0.75, 0.25, 0.3, 0.9]}
_FACTORS["mixed"] = [1.0, 2.0, 0.5, 1.7, 0.75]


def _has_clear_length(length: int, factor: float) -> bool:
    """Whether the result has pixels, and as many whichever precision their number is computed in."""
    product = length * factor
    return product >= 1 and (factor * 4 % 1 == 0 or abs(product - round(product)) > 0.01)


def _valid(x: Array, scale_factor: Any, **_: Any) -> bool:
    return scale_factor is None or all(map(_has_clear_length, x.shape[2:], np.broadcast_to(scale_factor, 2)))


def _counts(x: Array, **grid: Any) -> list[int]:
    return [len(coordinates) for coordinates in source_coordinates(x, **grid)]


def _is_rounded_to(multiple: int, x: Array, **grid: Any) -> bool:
    if grid["scale_factor"] is None or grid["recompute_scale_factor"] or grid["align_corners"]:
        return False
    axes = zip(x.shape[2:], _counts(x, **grid), np.broadcast_to(grid["scale_factor"], 2), strict=True)
    return any(count == multiple * length and factor != multiple for length, count, factor in axes)


def _is_rounded_up_to_a_pixel(**args: Any) -> Array:
    rows, columns = (np.floor(c.astype(np.float32)) > np.floor(c) for c in source_coordinates(**args))
    return rows[:, None] | columns


@op(
    reference.interpolate,
    Resampled(),
    dtypes=(*FLOATS, "uint8"),
    options=dict(
        mode=["nearest", "bilinear", "bicubic", "bilinear aligned", "bicubic aligned"],
        given=["size", "scale", "recomputed scale"],
        direction=list(_FACTORS),
    ),
    undefined=beside_non_finite,
    accepts=other_right_answers,
    valid=_valid,
    domain="a scale factor that leaves no output length to rounding",
    triggers={
        "the image grows at least ninefold": lambda x, **grid: (
            math.prod(_counts(x, **grid)) >= 9 * math.prod(x.shape[2:])
        ),
        "a sample lies off the grid of 64ths of a pixel": lambda **args: any(
            (64 * coordinates % 1).any() for coordinates in source_coordinates(**args)
        ),
        "float32 rounds a sample up to the next pixel": _is_rounded_up_to_a_pixel,
        "the result is one pixel high or wide": lambda **args: 1 in _counts(**args),
        "a pixel is not finite": lambda x, **_: not np.isfinite(x).all(),
        "a length is rounded down to the image's own": partial(_is_rounded_to, 1),
        "a length is rounded down to twice the image's": partial(_is_rounded_to, 2),
    },
    rejects={
        "the size is negative": lambda size, **_: size and dict(size=(-2, size[1])),
        "the mode is unknown": lambda **_: dict(mode="quintic"),
    },
)
def interpolate(d: Draw, mode: str, given: str, direction: str) -> Args:
    batch, channels, *size = d.dims(4, least=[0, 1, 1, 1], most=[70, 300, 300, 4200])
    factors = [d.choice(_FACTORS[direction])] * 2
    if direction == "mixed" or d.boolean():
        factors[1] = d.choice(_FACTORS[direction])
    for axis, factor in enumerate(factors):
        size[axis] += d.integer(0, 6) if 1 < size[axis] < 5 else 0
        while not _has_clear_length(size[axis], factor):
            size[axis] += 1
    args: Args = dict(x=d.array((batch, channels, *size)))
    if d.floating:
        args |= dict(mode=mode.split()[0], align_corners="aligned" in mode)
    if given == "size":
        spare = 0 if direction == "whole" else 2
        counts = (
            math.floor(n * f) + d.integer(0, spare) * (f > 1) for n, f in zip(size, factors, strict=True)
        )
        return args | dict(size=tuple(counts))
    scale_factor = factors[0] if factors[0] == factors[1] else tuple(factors)
    return args | dict(scale_factor=scale_factor, recompute_scale_factor=given != "scale")
