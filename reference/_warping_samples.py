"""Reading (batch, channels, ...) images at arbitrary points."""

import math
from functools import reduce
from typing import NamedTuple

import numpy as np

from opconform.reference._resampling_grid import _cubic
from opconform.reference.base import Array


class AxisTaps(NamedTuple):
    """What each point reads along one axis, as (batch, taps, points) arrays."""

    pixels: Array
    weights: Array
    slopes: Array
    """The derivative of each weight in the point's coordinate."""


def _crossed(factors: list[Array], combine: np.ufunc) -> Array:
    def cross(a: Array, b: Array) -> Array:
        return combine(a[:, :, None], b[:, None]).reshape(len(a), a.shape[1] * b.shape[1], a.shape[2])

    return reduce(cross, factors)


class Samples:
    """A map from images to (batch, channels, points). Whatever lies outside an image is `fill`."""

    def __init__(self, axes: list[AxisTaps], size: tuple[int, ...]) -> None:
        self.axes, self.size, outside = axes, size, math.prod(size)
        offsets = [
            np.where(
                (axis.pixels >= 0) & (axis.pixels < length), axis.pixels * math.prod(size[i + 1 :]), outside
            )
            for i, (axis, length) in enumerate(zip(axes, size, strict=True))
        ]
        self.pixels = np.minimum(_crossed(offsets, np.add), outside)[:, None]
        self.weights = _crossed([axis.weights for axis in axes], np.multiply)[:, None]

    def _places(self, channels: int) -> Array:
        """Positions in flattened planes that each have one more pixel, which stands for the outside."""
        planes = np.arange(len(self.pixels) * channels).reshape(len(self.pixels), channels, 1, 1)
        return planes * (math.prod(self.size) + 1) + self.pixels

    def under_taps(self, x: Array, fill: float = 0.0) -> Array:
        flat = np.full((*x.shape[:2], math.prod(self.size) + 1), fill, x.dtype)
        flat[..., :-1] = x.reshape(flat[..., :-1].shape)
        return flat.take(self._places(x.shape[1]))

    def read(self, x: Array, fill: float = 0.0) -> Array:
        return (self.under_taps(x, fill) * self.weights).sum(2)

    def of_images(self, grad: Array) -> Array:
        """The adjoint of `read`."""
        sums = np.zeros((*grad.shape[:2], math.prod(self.size) + 1), grad.dtype)
        np.add.at(
            sums.reshape(-1), self._places(grad.shape[1]).ravel(), (grad[:, :, None] * self.weights).ravel()
        )
        return sums[..., :-1].reshape(*grad.shape[:2], *self.size)

    def of_points(self, grad: Array, x: Array, fill: float = 0.0) -> list[Array]:
        """For each axis, the (batch, points) gradient of the points' coordinates."""
        of_weights = (grad[:, :, None] * self.under_taps(x, fill)).sum(1)
        factors = (
            [axis.slopes if axis is moving else axis.weights for axis in self.axes] for moving in self.axes
        )
        return [(of_weights * _crossed(each, np.multiply)).sum(1) for each in factors]


def whole(positions: Array) -> Array:
    """As integers. Points that are too far away for that are still outside any image."""
    return np.nan_to_num(positions).clip(-(2**40), 2**40).astype(np.int64)


def _cubic_slope(distance: Array) -> Array:
    return np.where(
        distance <= 1, distance * (3.75 * distance - 4.5), -0.75 * (distance - 2) * (3 * distance - 4)
    )


def taps_around(positions: Array, mode: str) -> AxisTaps:
    """For (batch, points) positions in pixels."""
    positions = positions[:, None]
    if mode == "nearest":
        return AxisTaps(whole(np.rint(positions)), np.ones_like(positions), np.zeros_like(positions))
    below = np.floor(positions)
    steps = np.array([0, 1] if mode == "bilinear" else [-1, 0, 1, 2])[:, None]
    distance, side = np.abs(positions - below - steps), np.where(steps > 0, -1, 1)
    if mode == "bilinear":
        return AxisTaps(whole(below) + steps, 1 - distance, -side * np.ones_like(distance))
    return AxisTaps(whole(below) + steps, _cubic(distance), side * _cubic_slope(distance))


def padded(positions: Array, length: int, padding_mode: str, align_corners: bool) -> tuple[Array, Array]:
    """Where the padding takes each position from, and the derivative of that."""
    slopes = np.ones_like(positions)
    if padding_mode == "zeros":
        return positions, slopes
    low, span = (0, length - 1) if align_corners else (-0.5, length)
    if padding_mode == "reflection" and span:
        phase = (positions - low) % (2 * span)
        positions, slopes = low + np.minimum(phase, 2 * span - phase), np.where(phase < span, slopes, -slopes)
    return positions.clip(0, length - 1), slopes * ((positions > 0) & (positions < length - 1))


def bordered(pixels: Array, length: int, border: str) -> Array:
    """The pixel that each stands for, when the image is extended in that way."""
    match border:
        case "constant":
            return pixels
        case "replicate":
            return pixels.clip(0, length - 1)
        case "wrap":
            return pixels % length
        case "reflect":
            return np.minimum(pixels % (2 * length), (-1 - pixels) % (2 * length))
        case "reflect_101":
            period = max(2 * length - 2, 1)
            return np.minimum(pixels % period, -pixels % period)
    raise ValueError(f"unknown border {border!r}")
