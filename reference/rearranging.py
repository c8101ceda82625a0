"""Layers that move the pixels of (batch, channels, ...) images."""

import math
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import (
    Pair,
    PerAxis,
    each,
    images,
    overlap_add,
    pair,
    spans,
    tap_positions,
    windows,
)
from opconform.reference._moving import moves_elements
from opconform.reference.base import Array, Index, gradient_of


def _parts(length: int, count: int) -> int:
    if count < 1 or length % count:
        raise ValueError(f"{length} does not split into {count} parts")
    return length // count


def pixel_shuffle(x: Array, *, upscale_factor: int) -> Array:
    """Moves (..., C * r * r, H, W) to (..., C, H * r, W * r).

    Channel (c, i, j) of pixel (h, w) goes to channel c of pixel (h * r + i, w * r + j).
    """
    *batch, channels, height, width = x.shape
    r = upscale_factor
    channels = _parts(_parts(channels, r), r)
    blocks = x.reshape(math.prod(batch), channels, r, r, height, width)
    return blocks.transpose(0, 1, 4, 2, 5, 3).reshape(*batch, channels, height * r, width * r)


def pixel_unshuffle(x: Array, *, downscale_factor: int) -> Array:
    """The inverse of `pixel_shuffle`, from (..., C, H * r, W * r) to (..., C * r * r, H, W)."""
    *batch, channels, height, width = x.shape
    r = downscale_factor
    height, width = _parts(height, r), _parts(width, r)
    blocks = x.reshape(math.prod(batch), channels, height, r, width, r)
    return blocks.transpose(0, 1, 3, 5, 2, 4).reshape(*batch, channels * r * r, height, width)


def channel_shuffle(x: Array, *, groups: int) -> Array:
    """Splits the channels into groups and interleaves them: the first of each, then the second, and so on."""
    batch, channels, *size = images(x, max(x.ndim - 2, 1)).shape
    return x.reshape(batch, groups, _parts(channels, groups), *size).swapaxes(1, 2).reshape(x.shape)


moves_elements(pixel_shuffle, pixel_unshuffle, channel_shuffle)


def _block_taps(
    output_size: Pair, kernel_size: Pair, dilation: Pair, padding: Pair, stride: Pair
) -> list[Array]:
    axes = zip(
        pair(output_size, 1), spans(kernel_size, dilation), pair(padding, 0), pair(stride, 1), strict=True
    )
    counts = pair([(length + 2 * p - span) // s + 1 for length, span, p, s in axes], 1)
    return tap_positions(counts, kernel_size, stride, padding, dilation)


def fold(
    x: Array, *, output_size: Pair, kernel_size: Pair, dilation: Pair = 1, padding: Pair = 0, stride: Pair = 1
) -> Array:
    """The adjoint of `unfold`: adds the columns of (N, C * kernel area, blocks) into images."""
    rows, columns = taps = _block_taps(output_size, kernel_size, dilation, padding, stride)
    batch, values, blocks = images(x, 1).shape
    if blocks != rows.shape[1] * columns.shape[1]:
        raise ValueError("the number of blocks does not fit the output size")
    area = len(rows) * len(columns)
    return overlap_add(x.reshape(batch, _parts(values, area), area, blocks), taps, pair(output_size, 1))


@gradient_of(fold)
def _(grad: Array, x: Array, **geometry: Any) -> Array:
    return windows(grad, _block_taps(**geometry)).reshape(x.shape)


def _planes(array: Array) -> Array:
    return array.reshape(math.prod(array.shape[:2]), math.prod(array.shape[2:]))


def _unpooled_size(
    x: Array,
    kernel_size: PerAxis,
    stride: PerAxis | None,
    padding: PerAxis,
    output_size: tuple[int, ...] | None,
) -> tuple[int, ...]:
    rank = x.ndim - 2
    steps = each(kernel_size if stride is None else stride, rank, 1)
    axes = zip(x.shape[2:], each(kernel_size, rank, 1), steps, each(padding, rank, 0), strict=True)
    least = [(n - 1) * s + k - 2 * p for n, k, s, p in axes]
    size = each(output_size or least, rank, 1)
    if any(abs(length - usual) >= s for length, usual, s in zip(size, least, steps, strict=True)):
        raise ValueError("output_size is a whole stride from the size that pools to x")
    return size


def _unpool(x: Array, indices: Index, *geometry: Any) -> Array:
    size = _unpooled_size(x, *geometry)
    if indices.shape != x.shape or (indices < 0).any() or not np.diff(np.sort(_planes(indices))).all():
        raise ValueError("indices must name a different pixel for each element of a plane")
    result = np.zeros((*x.shape[:2], *size), x.dtype)
    np.put_along_axis(_planes(result), _planes(indices), _planes(x), 1)
    return result


def max_unpool1d(
    x: Array,
    indices: Index,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    output_size: tuple[int, ...] | None = None,
) -> Array:
    """`max_unpool2d` of (batch, channels, length) signals."""
    return _unpool(images(x, 1), indices, kernel_size, stride, padding, output_size)


def max_unpool2d(
    x: Array,
    indices: Index,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    output_size: tuple[int, ...] | None = None,
) -> Array:
    """Zeros, but for each element of x at the pixel that its index names, counting along the flattened plane.

    The result has `output_size`, or else the least size that `max_pool2d` would pool to that of x.
    """
    return _unpool(images(x, 2), indices, kernel_size, stride, padding, output_size)


def max_unpool3d(
    x: Array,
    indices: Index,
    *,
    kernel_size: PerAxis,
    stride: PerAxis | None = None,
    padding: PerAxis = 0,
    output_size: tuple[int, ...] | None = None,
) -> Array:
    """`max_unpool2d` of (batch, channels, depth, height, width) volumes."""
    return _unpool(images(x, 3), indices, kernel_size, stride, padding, output_size)


@gradient_of(max_unpool1d, max_unpool2d, max_unpool3d)
def _(grad: Array, x: Array, indices: Index, **_: Any) -> Array:
    return np.take_along_axis(_planes(grad), _planes(indices), 1).reshape(x.shape)
