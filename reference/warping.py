"""Sampling of (batch, channels, ...) images at points that are themselves data."""

import math
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import Pair, each, images
from opconform.reference._warping_samples import AxisTaps, Samples, padded, taps_around, whole
from opconform.reference.base import Array, gradient_of
from opconform.reference.convolution import (
    _biased,
    _check_channels,
    _filtered,
    _forward_taps,
    _of_bias,
    _of_patches,
    _of_weight,
)


def _grid_positions(x: Array, grid: Array, align_corners: bool) -> list[Array]:
    """For each axis of the image, the (batch, points) positions in pixels."""
    rank = x.ndim - 2
    if (
        rank not in (2, 3)
        or images(x, rank).ndim != grid.ndim
        or (len(grid), grid.shape[-1]) != (len(x), rank)
    ):
        raise ValueError(
            "grid must hold, for each image, points with one coordinate for each of two or three axes"
        )
    points = grid.reshape(len(grid), math.prod(grid.shape[1:-1]), rank)[..., ::-1]
    return [points[..., axis] * (n - align_corners) / 2 + (n - 1) / 2 for axis, n in enumerate(x.shape[2:])]


def _grid_samples(x: Array, grid: Array, mode: str, padding_mode: str, align_corners: bool) -> Samples:
    if mode not in ("bilinear", "nearest", "bicubic") or padding_mode not in (
        "zeros",
        "border",
        "reflection",
    ):
        raise ValueError("unknown mode or padding_mode")
    if mode == "bicubic" and x.ndim != 4:
        raise ValueError("bicubic mode takes two spatial axes")
    axes = []
    for positions, length in zip(_grid_positions(x, grid, align_corners), x.shape[2:], strict=True):
        if mode == "bicubic":
            pixels, weights, slopes = taps_around(positions, mode)
            pixels = whole(padded(1.0 * pixels, length, padding_mode, align_corners)[0])
        else:
            inside, turns = padded(positions, length, padding_mode, align_corners)
            pixels, weights, slopes = taps_around(inside, mode)
            slopes = slopes * turns[:, None]
        axes.append(AxisTaps(pixels, weights, slopes * (length - align_corners) / 2))
    return Samples(axes, x.shape[2:])


def _sampled(samples: Samples, x: Array, grid: Array) -> Array:
    return samples.read(x).reshape(*x.shape[:2], *grid.shape[1:-1])


def _sampling_gradients(samples: Samples, grad: Array, x: Array, grid: Array) -> tuple[Array, ...]:
    grad = grad.reshape(*grad.shape[:2], math.prod(grad.shape[2:]))
    return samples.of_images(grad), np.stack(samples.of_points(grad, x)[::-1], -1).reshape(grid.shape)


def grid_sample(
    x: Array, grid: Array, *, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = False
) -> Array:
    """Each image, with two or three spatial axes, at the (x, y) or (x, y, z) points of `grid`.

    -1 and 1 are the outer edges of the image, or with `align_corners` the centres of its outer pixels.
    Beyond it lie zeros, its border pixels, or its reflection in those same edges. Bicubic mode has a = -0.75.
    """
    return _sampled(_grid_samples(x, grid, mode, padding_mode, align_corners), x, grid)


@gradient_of(grid_sample)
def _(grad: Array, x: Array, grid: Array, **options: Any) -> tuple[Array, ...]:
    return _sampling_gradients(_grid_samples(x, grid, **options), grad, x, grid)


def _pixel_centres(theta: Array, size: tuple[int, ...], align_corners: bool) -> Array:
    """(*spatial size, rank + 1): homogeneous coordinates, x first. A lone pixel is at 0."""
    rank = len(size) - 2
    if rank not in (2, 3) or theta.shape != (each(size, rank + 2, 1)[0], rank, rank + 1):
        raise ValueError("theta must be (N, 2, 3) for a size (N, C, H, W), or (N, 3, 4) for (N, C, D, H, W)")
    lines = [np.arange(1 - n, n, 2, dtype=theta.dtype) / max(n - align_corners, 1) for n in size[2:]]
    return np.stack([*np.meshgrid(*lines, indexing="ij")[::-1], np.ones(size[2:], theta.dtype)], -1)


def affine_grid(theta: Array, *, size: tuple[int, ...], align_corners: bool = False) -> Array:
    """The grid for `grid_sample` that maps each pixel's centre in images of that `size` through `theta`."""
    return np.einsum("nij,...j->n...i", theta, _pixel_centres(theta, size, align_corners))


@gradient_of(affine_grid)
def _(grad: Array, theta: Array, *, size: tuple[int, ...], align_corners: bool) -> Array:
    centres = _pixel_centres(theta, size, align_corners).reshape(-1, theta.shape[2])
    return np.einsum("npi,pj->nij", grad.reshape(len(grad), len(centres), -1), centres)


def _deformed_positions(x: Array, offset: Array, weight: Array, **geometry: Any) -> list[Array]:
    """The rows, then the columns, as (batch * offset groups, taps * windows) arrays."""
    _check_channels(x, weight, x.shape[1] // max(weight.shape[1], 1), channels_axis=1)
    rows, columns = _forward_taps(x, weight, **geometry)
    layout = len(rows), len(columns), 2, rows.shape[1], columns.shape[1]
    groups = offset.shape[1] // math.prod(layout[:3])
    if (
        offset.shape != (len(x), groups * math.prod(layout[:3]), *layout[3:])
        or not groups
        or x.shape[1] % groups
    ):
        raise ValueError(
            "offset needs two numbers for each tap of each window, in groups that divide the channels"
        )
    shifts = offset.reshape(len(x) * groups, *layout)
    moved = shifts[:, :, :, 0] + rows[:, None, :, None], shifts[:, :, :, 1] + columns[:, None, :]
    return [positions.reshape(len(shifts), math.prod(layout) // 2) for positions in moved]


def _deformed_samples(x: Array, offset: Array, weight: Array, **geometry: Any) -> Samples:
    positions = _deformed_positions(x, offset, weight, **geometry)
    return Samples([taps_around(along, "bilinear") for along in positions], x.shape[2:])


def _by_offset_group(x: Array, offset: Array, weight: Array, mask: Array | None) -> tuple[Array, Array]:
    """The images and the mask, with each offset group as an image of its own."""
    batch, channels, *windows = offset.shape
    if mask is not None and mask.shape != (batch, channels // 2, *windows):
        raise ValueError("mask needs one number for each pair of offsets")
    groups = channels // (2 * weight[0, 0].size)
    gains = np.ones((batch, channels // 2, *windows), x.dtype) if mask is None else mask
    points = weight[0, 0].size * math.prod(windows)
    return x.reshape(batch * groups, x.shape[1] // groups, *x.shape[2:]), gains.reshape(
        batch * groups, 1, points
    )


def _deformed(
    samples: Samples, x: Array, offset: Array, weight: Array, bias: Array | None, mask: Array | None
) -> Array:
    parts, gains = _by_offset_group(x, offset, weight, mask)
    patches = (samples.read(parts) * gains).reshape(*x.shape[:2], weight[0, 0].size, *offset.shape[2:])
    return _biased(_filtered(patches, weight, x.shape[1] // weight.shape[1]), bias)


def _deformed_gradients(
    samples: Samples,
    grad: Array,
    x: Array,
    offset: Array,
    weight: Array,
    bias: Array | None,
    mask: Array | None,
) -> tuple[Array, ...]:
    parts, gains = _by_offset_group(x, offset, weight, mask)
    groups, values = x.shape[1] // weight.shape[1], samples.read(parts)
    of_patches = _of_patches(grad, weight, groups)
    of_gained = of_patches.reshape(values.shape)
    by_tap = len(parts), *of_patches.shape[2:]
    of_offset = np.stack([along.reshape(by_tap) for along in samples.of_points(of_gained * gains, parts)], 2)
    return (
        samples.of_images(of_gained * gains).reshape(x.shape),
        of_offset.reshape(offset.shape),
        _of_weight(grad, (values * gains).reshape(of_patches.shape), weight, groups),
        _of_bias(grad),
        (of_gained * values).sum(1).reshape(offset[:, ::2].shape),
    )


def deform_conv2d(
    x: Array,
    offset: Array,
    weight: Array,
    bias: Array | None = None,
    mask: Array | None = None,
    *,
    stride: Pair = 1,
    padding: Pair = 0,
    dilation: Pair = 1,
) -> Array:
    """`conv2d` whose every tap moves by its own (dy, dx), reads bilinearly, and is scaled by `mask`.

    `offset` is (batch, offset groups * taps * 2, rows, columns). The shapes imply both kinds of group.
    """
    samples = _deformed_samples(x, offset, weight, stride=stride, padding=padding, dilation=dilation)
    return _deformed(samples, x, offset, weight, bias, mask)


@gradient_of(deform_conv2d)
def _(
    grad: Array,
    x: Array,
    offset: Array,
    weight: Array,
    bias: Array | None,
    mask: Array | None,
    **geometry: Any,
) -> tuple[Array, ...]:
    return _deformed_gradients(
        _deformed_samples(x, offset, weight, **geometry), grad, x, offset, weight, bias, mask
    )
