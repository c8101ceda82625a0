"""Sliding windows over the axes after the batch and the channels, for convolution and pooling."""

import math
from typing import Any, TypeAlias

import numpy as np

from opconform.reference.base import Array

Pair: TypeAlias = int | tuple[int, int]
"""One number for both axes, or one for the height and one for the width."""
PerAxis: TypeAlias = int | tuple[int, ...]
"""One number for all the spatial axes, or one for each."""


def each(value: Any, rank: int, least: int) -> tuple[int, ...]:
    numbers = (value,) * rank if isinstance(value, int) else tuple(value)
    if len(numbers) != rank or min(numbers) < least:
        raise ValueError(f"{value} must be {rank} numbers of at least {least}")
    return numbers


def pair(value: Any, least: int) -> tuple[int, int]:
    height, width = each(value, 2, least)
    return height, width


def images(x: Array, rank: int) -> Array:
    """`x`, if it is a batch of images with that many spatial axes."""
    if x.ndim != rank + 2 or 0 in x.shape[1:]:
        raise ValueError(f"x must have {rank + 2} axes, and only the batch may be empty")
    return x


def spans(kernel: Any, dilation: Any) -> tuple[int, ...]:
    """How many pixels a window reaches across."""
    rank = 2 if isinstance(kernel, int) else len(kernel)
    return tuple(d * (k - 1) + 1 for k, d in zip(each(kernel, rank, 1), each(dilation, rank, 1), strict=True))


def tap_positions(counts: Any, kernel: Any, stride: Any, padding: Any, dilation: Any) -> list[Array]:
    """For each axis, the pixel under each tap of each window, as a (taps, windows) array."""
    rank = len(counts)
    steps = each(kernel, rank, 1), each(stride, rank, 1), each(padding, rank, 0), each(dilation, rank, 1)
    axes = zip(counts, *steps, strict=True)
    return [d * np.arange(k)[:, None] + s * np.arange(count) - p for count, k, s, p, d in axes]


def _pixels(size: Any, taps: list[Array]) -> Array:
    """Flat pixel numbers, as (taps, *windows). Every tap outside the image gets the number after the last."""
    rank, outside = len(taps), math.prod(size)
    pixels: Any = 0
    for axis, (positions, length) in enumerate(zip(taps, size, strict=True)):
        shape = [1] * (2 * rank)
        shape[axis], shape[rank + axis] = positions.shape
        inside = (positions >= 0) & (positions < length)
        pixels = pixels * length + np.where(inside, positions, outside).reshape(shape)
    return np.minimum(pixels, outside).reshape(-1, *pixels.shape[rank:])


def windows(x: Array, taps: list[Array], fill: Any = 0) -> Array:
    """(batch, channels, taps, *windows): what lies under each tap, or `fill` outside the image."""
    batch, channels, *size = x.shape
    flat = np.full((batch, channels, math.prod(size) + 1), fill, x.dtype)
    flat[..., :-1] = x.reshape(batch, channels, math.prod(size))
    return flat.take(_pixels(size, taps), -1)


def overlap_add(patches: Array, taps: list[Array], size: Any) -> Array:
    """The adjoint of `windows`: an image of that size in which each pixel sums the taps that lie on it."""
    batch, channels = patches.shape[:2]
    room = math.prod(size) + 1
    places = room * np.arange(batch * channels)[:, None] + _pixels(size, taps).ravel()
    sums = np.zeros(batch * channels * room, patches.dtype)
    np.add.at(sums, places.ravel(), patches.ravel())
    return sums.reshape(batch, channels, room)[..., :-1].reshape(batch, channels, *size)
