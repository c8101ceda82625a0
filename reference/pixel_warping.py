"""Warps of (batch, channels, height, width) images in pixel coordinates, with OpenCV's kinds of border."""

import math
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import images, pair
from opconform.reference._warping_samples import Samples, bordered, taps_around
from opconform.reference.base import Array, gradient_of


def _by_axis(points: Array) -> list[Array]:
    """The rows, then the columns, as (batch, points) arrays."""
    return [points[..., i].reshape(len(points), math.prod(points.shape[1:3])) for i in (1, 0)]


def _samples(x: Array, points: Array, mode: str, border: str) -> Samples:
    if mode not in ("bilinear", "nearest"):
        raise ValueError(f"unknown mode {mode!r}")
    if points.ndim != 4 or (len(points), points.shape[3]) != (len(images(x, 2)), 2):
        raise ValueError("each image needs its own (x, y) points")
    axes = zip((taps_around(along, mode) for along in _by_axis(points)), x.shape[2:], strict=True)
    return Samples([taps._replace(pixels=bordered(taps.pixels, n, border)) for taps, n in axes], x.shape[2:])


def _read(samples: Samples, x: Array, points: Array, fill: float) -> Array:
    return samples.read(x, fill).reshape(*x.shape[:2], *points.shape[1:3])


def _gradients(samples: Samples, grad: Array, x: Array, chain: Array, fill: float) -> tuple[Array, Array]:
    """Of the images and the points; or of the matrix, if `chain` is the points' derivative in it."""
    grad = grad.reshape(*grad.shape[:2], math.prod(grad.shape[2:]))
    of_points = np.stack(samples.of_points(grad, x, fill)[::-1], -1).reshape(chain.shape[:4])
    return samples.of_images(grad), of_points if chain.ndim == 4 else np.einsum(
        "nhwc,nhwcij->nij", of_points, chain
    )


def remap(
    x: Array, points: Array, *, mode: str = "bilinear", border: str = "replicate", fill: float = 0.0
) -> Array:
    """Each image at its (rows, columns, 2) points, which are (x, y) with the first pixel's centre at 0.

    To the left of pixels `abc` lie `fill` (constant), `aa` (replicate), `bc` (wrap), `ba` (reflect)
    or `cb` (reflect_101).
    """
    return _read(_samples(x, points, mode, border), x, points, fill)


@gradient_of(remap)
def _(grad: Array, x: Array, points: Array, *, fill: float, **reading: Any) -> tuple[Array, Array]:
    return _gradients(_samples(x, points, **reading), grad, x, points, fill)


def _pixels(size: Any, dtype: Any) -> Array:
    """(rows, columns, 3): x, y and 1."""
    rows, columns = np.indices(pair(size, 1), dtype)
    return np.stack([columns, rows, np.ones_like(rows)], -1)


def _projected(matrix: Array, size: Any) -> tuple[Array, Array]:
    """The numerators and the denominator of each pixel's source. A matrix of two rows divides by 1."""
    products = np.einsum("nij,hwj->nhwi", matrix, _pixels(size, matrix.dtype))
    return products[..., :2], products[..., 2:] if matrix.shape[1] == 3 else np.ones_like(products[..., :1])


def _derivative(points: Array, denominators: Array, matrix: Array) -> Array:
    """(batch, rows, columns, 2, *the matrix's shape): that of each point in its matrix."""
    by_row = np.concatenate([np.broadcast_to(np.eye(2), (*points.shape, 2)), -points[..., None]], -1)
    pixels = _pixels(points.shape[1:3], points.dtype) / denominators
    return by_row[..., : matrix.shape[1], None] * pixels[..., None, None, :]


def _transformed(x: Array, matrix: Array, rows: int, size: Any, **reading: Any) -> Array:
    if matrix.shape != (len(x), rows, 3):
        raise ValueError(f"each image needs a matrix of {rows} rows and 3 columns")
    return remap(x, np.divide(*_projected(matrix, size)), **reading)


def warp_affine(
    x: Array, matrix: Array, *, size: tuple[int, int], border: str = "replicate", fill: float = 0.0
) -> Array:
    """Images of that `size`, whose pixel (x, y) is what bilinear `remap` reads at `matrix` @ (x, y, 1)."""
    return _transformed(x, matrix, 2, size, border=border, fill=fill)


def warp_perspective(
    x: Array, matrix: Array, *, size: tuple[int, int], border: str = "replicate", fill: float = 0.0
) -> Array:
    """`warp_affine` with a third row in the matrix, whose product divides those of the others."""
    return _transformed(x, matrix, 3, size, border=border, fill=fill)


@gradient_of(warp_affine, warp_perspective)
def _(grad: Array, x: Array, matrix: Array, *, size: Any, border: str, fill: float) -> tuple[Array, Array]:
    numerators, denominators = _projected(matrix, size)
    points = numerators / denominators
    return _gradients(
        _samples(x, points, "bilinear", border), grad, x, _derivative(points, denominators, matrix), fill
    )
