"""Sampling at points that are themselves data."""

import math
from typing import Any

import numpy as np

from opconform.cases._convolution_windows import BAD_STRIDE, per_axis, spelled
from opconform.cases._warping_accuracy import (
    FLOAT32_EPS,
    Warped,
    beside_non_finite,
    deformed_points,
    grid_points,
    nearby,
    on_pixel_line,
)
from opconform.cases._warping_coordinates import with_planned_kind
from opconform.cases.kit import Accumulating, Args, Draw, op
from opconform.reference import warping as reference
from opconform.reference._convolution_windows import spans
from opconform.reference.base import Array


def _has_no_place(x: Array, grid: Array, padding_mode: str, align_corners: bool, **_: Any) -> Array:
    """(batch, points) that are not finite, or so far out that rounding decides their reflection."""
    positions = np.abs(reference._grid_positions(x, grid, align_corners))
    return np.asarray(~(positions < (2**16 if padding_mode == "reflection" else np.inf)).all(0))


def _open_samples(x: Array, grid: Array, **options: Any) -> Array:
    unsure = _has_no_place(x, grid, **options)[:, None]
    if not np.isfinite(x).all():
        axes = grid_points(FLOAT32_EPS, x, grid, **options)
        unsure = unsure | beside_non_finite(
            x, axes, reference._grid_samples(x, grid, **options), options["mode"]
        )
    return unsure.reshape(*unsure.shape[:2], *grid.shape[1:-1])


def _open_sampling_gradients(x: Array, grid: Array, **options: Any) -> dict[str, Array]:
    lost = _has_no_place(x, grid, **options).any(1).reshape(-1, *[1] * (x.ndim - 1))
    lines = [on_pixel_line(axis) for axis in grid_points(FLOAT32_EPS, x, grid, **options)]
    kinks = np.stack(lines[::-1], -1).reshape(grid.shape) & (options["mode"] == "bilinear")
    return dict(x=lost, grid=kinks)


def _sampling_terms(of_gradient: bool, x: Array, grid: Array, mode: str, **_: Any) -> int:
    taps = {"nearest": 1, "bilinear": 2, "bicubic": 4}[mode] ** grid.shape[-1]
    return taps * max(x.shape[1], math.prod(grid.shape[1:-1])) if of_gradient else taps


def _is_far_out(x: Array, grid: Array, align_corners: bool, **_: Any) -> bool:
    return bool((~(np.abs(reference._grid_positions(x, grid, align_corners)) < 2**24)).any())


def _coordinates(d: Draw, shape: tuple[int, ...], size: list[int], style: str, align_corners: bool) -> Array:
    """Points of that style. The planned kind of value replaces some of them."""
    lengths = np.array(size[::-1])
    if style == "pixels":  # centres and edges, which is where an identity or a shift samples
        pixels = d.rng.integers(-3, 2 * lengths + 2, shape) / 2
        points = (2 * pixels + 1 - lengths) / np.maximum(lengths - align_corners, 1)
    else:
        points = d.rng.uniform(-1, 1, shape) * (1.2 if style == "inside" else 4)
    return with_planned_kind(d, points)


@op(
    reference.grid_sample,
    Warped(grid_points, reference._sampled, reference._sampling_gradients, _sampling_terms),
    options=dict(
        mode=["bilinear", "nearest", "bicubic", "volume"],
        padding_mode=["zeros", "border", "reflection"],
        align_corners=[False, True],
        style=["inside", "outside", "pixels"],
    ),
    undefined=_open_samples,
    undefined_gradient=_open_sampling_gradients,
    triggers={
        "a point is not finite, or 2^24 pixels away": _is_far_out,
        "a point is not finite": lambda grid, **_: not np.isfinite(grid).all(),
        "a pixel is not finite": lambda x, **_: not np.isfinite(x).all(),
        "the image is one pixel long": lambda x, **_: 1 in x.shape[2:],
    },
    rejects={
        "the batches differ": lambda grid, **_: dict(grid=np.concatenate([grid, grid[:1]])),
        "a point has a coordinate too many": lambda grid, **_: dict(
            grid=np.concatenate([grid, grid[..., :1]], -1)
        ),
        "the mode is unknown": lambda **_: dict(mode="quintic"),
    },
)
def grid_sample(d: Draw, mode: str, padding_mode: str, align_corners: bool, style: str) -> Args:
    rank = 3 if mode == "volume" else 2
    batch, channels, height, width, rows, columns = d.dims(
        6, least=[0, 1, 1, 1, 1, 1], most=[20, 70, 300, 4200, 70, 300]
    )
    size = [*[d.integer(1, 4)] * (rank - 2), *(n + d.integer(0, 4) * (1 < n < 4) for n in (height, width))]
    points = batch, *[d.integer(1, 2)] * (rank - 2), rows, columns, rank
    return dict(
        x=d.array((batch, channels, *size)),
        grid=_coordinates(d, points, size, style, align_corners),
        mode=d.choice(["bilinear", "bilinear", "nearest"]) if mode == "volume" else mode,
        padding_mode=padding_mode,
        align_corners=align_corners,
    )


def _row_sizes(theta: Array, size: tuple[int, ...], **_: Any) -> Array:
    """A pixel's coordinate is off by an ulp of 1, however near to the centre it is."""
    return np.abs(theta).sum(2).reshape(len(theta), *[1] * (len(size) - 2), -1)


def _has_lone_corner(size: tuple[int, ...], align_corners: bool, **_: Any) -> bool:
    """One pixel cannot be at both -1 and 1."""
    return align_corners and 1 in size[2:]


@op(
    reference.affine_grid,
    Accumulating(terms=lambda **_: 6, magnitude=_row_sizes),
    gradient_accuracy=Accumulating(
        terms=lambda size, **_: 4 + math.prod(size[2:]),
        magnitude=lambda grad, **_: np.abs(grad).sum(tuple(range(1, grad.ndim - 1)))[..., None],
    ),
    options=dict(rank=[2, 3], align_corners=[False, True]),
    # An infinite factor meets a coordinate that may be zero, or only nearly so.
    undefined=lambda **args: np.isinf(_row_sizes(**args)) | _has_lone_corner(**args),
    triggers={"an axis has one pixel": lambda size, **_: 1 in size[2:]},
    rejects={
        "theta has a row too many": lambda theta, **_: dict(theta=np.concatenate([theta, theta[:, :1]], 1))
    },
)
def affine_grid(d: Draw, rank: int, align_corners: bool) -> Args:
    least = 2 if align_corners and d.integer(0, 9) < 9 else 1
    batch, *size = d.dims(1 + rank, least=[1, *[least] * rank], most=[140, *[4200] * rank])
    theta = d.array((batch + d.integer(0, 1), rank, rank + 1))
    return dict(theta=theta, size=(len(theta), d.integer(1, 3), *size), align_corners=align_corners)


def _open_convolutions(x: Array, offset: Array, weight: Array, bias: Any, mask: Any, **geometry: Any) -> Any:
    """Only results that truly read a NaN are fixed: any other non-finite factor may be skipped."""
    if all(array is None or np.isfinite(array).all() for array in (x, offset, weight, mask)):
        return False
    axes = deformed_points(FLOAT32_EPS, x, offset, weight, bias, mask, **geometry)
    ones = np.ones_like(weight)
    touched = reference._deformed(nearby(axes, x), 1.0 * ~np.isfinite(x), offset, ones, None, None) > 0
    share = reference.deform_conv2d(1.0 * np.isnan(x), np.nan_to_num(offset), ones, **geometry)
    windows = [~np.isfinite(array).all(1, keepdims=True) for array in (offset, mask) if array is not None]
    return (
        (touched & (share < 2**-6))
        | np.any(windows, 0)
        | np.asarray(~np.isfinite(weight).all((1, 2, 3)))[:, None, None]
    )


def _open_convolution_gradients(x: Array, offset: Array, weight: Array, **args: Any) -> dict[str, Array]:
    by_tap = -1, weight[0, 0].size, *offset.shape[2:]
    lines = [
        on_pixel_line(axis).reshape(by_tap)
        for axis in deformed_points(FLOAT32_EPS, x, offset, weight, **args)
    ]
    lost: Any = ~np.isfinite(offset).all((1, 2, 3), keepdims=True)
    return dict(x=lost, offset=np.stack(lines, 2).reshape(offset.shape))


def _convolution_terms(of_gradient: bool, x: Array, offset: Array, weight: Array, **_: Any) -> int:
    windows = max(len(x), 1) * math.prod(offset.shape[2:])
    return 4 * (max(weight.size, windows * len(weight)) if of_gradient else weight[0].size)


@op(
    reference.deform_conv2d,
    Warped(deformed_points, reference._deformed, reference._deformed_gradients, _convolution_terms),
    options=dict(
        groups=["none", "weights", "offsets", "both"],
        mask=[False, True],
        bias=[False, True],
        shifts=["small", "large", "whole"],
    ),
    undefined=_open_convolutions,
    undefined_gradient=_open_convolution_gradients,
    triggers={
        "an offset is not finite, or 2^24 pixels long": lambda offset, **_: (
            not (np.abs(offset) < 2**24).all()
        ),
        "the filters are grouped": lambda x, weight, **_: x.shape[1] > weight.shape[1],
        "the offsets are grouped": lambda offset, weight, **_: offset.shape[1] > 2 * weight[0, 0].size,
        "the batch has several images": lambda x, **_: len(x) > 1,
    },
    rejects=BAD_STRIDE
    | {
        "the offsets lack a column": lambda offset, **_: (
            dict(offset=offset[..., 1:].copy(), mask=None) if offset.shape[3] > 1 else None
        )
    },
)
def deform_conv2d(d: Draw, groups: str, mask: bool, bias: bool, shifts: str) -> Args:
    batch, inputs, outputs, *counts = lengths = d.dims(5, least=[0, 1, 1, 1, 1], most=[35, 35, 35, 18, 35])
    if math.prod(lengths) > 24:
        batch, inputs, outputs, *counts = (n if n > 3 else min(n, 2) for n in lengths)
    weight_groups = 2 if groups in ("weights", "both") else 1
    offset_groups = d.choice([2, 2, 3]) if groups in ("offsets", "both") else 1
    channels = inputs * math.lcm(weight_groups, offset_groups)
    kernel = d.choice([(3, 3), (2, 2), (1, 1), (1, 3), (2, 1), (3, 2)])
    stride, padding, dilation = (per_axis(d, 2, low, low + 1, equal=d.boolean()) for low in (1, 0, 1))
    axes = list(zip(counts, spans(kernel, dilation), stride, padding, strict=True))
    size = [max(1, (count - 1) * s + span - 2 * p + d.integer(0, s - 1)) for count, span, s, p in axes]
    windows = [(n + 2 * p - span) // s + 1 for n, (_, span, s, p) in zip(size, axes, strict=True)]
    taps = offset_groups * math.prod(kernel)
    moves = d.rng.normal(0, 2 if shifts == "large" else 0.6, (batch, 2 * taps, *windows))
    return dict(
        x=d.array((batch, channels, *size)),
        offset=with_planned_kind(d, np.rint(moves) if shifts == "whole" else moves),
        weight=d.array((weight_groups * outputs, channels // weight_groups, *kernel)),
        bias=d.array((weight_groups * outputs,)) if bias else None,
        mask=d.array((batch, taps, *windows)) if mask else None,
        **spelled(d, stride=stride, padding=padding, dilation=dilation),
    )
