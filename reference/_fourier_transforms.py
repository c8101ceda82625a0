"""The three kinds of discrete Fourier transform over any number of axes, and their adjoints."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.reference.base import Array

Lengths = Sequence[int] | None

OPPOSITE: dict[str, Any] = dict(backward="forward", ortho="ortho", forward="backward")
"""The norm under which the inverse transform has the factor that the forward one has under this."""


def as_complex(x: Array) -> Array:
    if x.dtype.kind == "c":
        return x
    if x.shape[-1:] != (2,):
        raise ValueError("complex numbers need a complex dtype, or a last axis of 2")
    pairs = np.ascontiguousarray(x, np.result_type(x, np.float32))
    return pairs.view(np.result_type(pairs, np.complex64))[..., 0]


def as_pairs(z: Array) -> Array:
    return np.stack([z.real, z.imag], -1)


def resolved(
    shape: Sequence[int], s: Lengths, axes: Lengths, *, half: bool = False
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The signal's lengths and axes. With `half`, the shape is that of half a spectrum."""
    rank = len(shape)
    chosen = tuple(axes) if axes is not None else tuple(range(-len(shape if s is None else s), 0))
    if not all(-rank <= axis < rank for axis in chosen) or len({a % rank for a in chosen}) < max(
        len(chosen), 1
    ):
        raise ValueError("the axes must be distinct and in range")
    lengths = [shape[axis] for axis in chosen] if s is None else list(s)
    if half and s is None:
        lengths[-1] = 2 * (lengths[-1] - 1)
    if len(lengths) != len(chosen) or min(lengths) < 1:
        raise ValueError("each axis needs a length of at least 1")
    return tuple(lengths), tuple(axis % rank for axis in chosen)


def resized(z: Array, shape: Sequence[int]) -> Array:
    """Cropped, or padded with zeros, at the end of each axis."""
    common = tuple(slice(min(pair)) for pair in zip(z.shape, shape, strict=True))
    result = np.zeros(shape, z.dtype)
    result[common] = z[common]
    return result


def whole(z: Array, s: Lengths, axes: Lengths, norm: Any, *, inverse: bool) -> Array:
    return (np.fft.ifftn if inverse else np.fft.fftn)(z, *resolved(z.shape, s, axes), norm)


def whole_adjoint(grad: Array, z: Array, s: Lengths, axes: Lengths, norm: str, *, inverse: bool) -> Array:
    return resized(whole(grad, *resolved(z.shape, s, axes), OPPOSITE[norm], inverse=not inverse), z.shape)


def to_half(x: Array, s: Lengths, axes: Lengths, norm: Any) -> Array:
    return np.fft.rfftn(x, *resolved(x.shape, s, axes), norm)


def to_half_adjoint(grad: Array, x: Array, s: Lengths, axes: Lengths, norm: str) -> Array:
    return whole_adjoint(grad, x, s, axes, norm, inverse=False).real


def from_half(z: Array, s: Lengths, axes: Lengths, norm: Any) -> Array:
    return np.fft.irfftn(z, *resolved(z.shape, s, axes, half=True), norm)


def from_half_adjoint(grad: Array, z: Array, s: Lengths, axes: Lengths, norm: str) -> Array:
    lengths, axes = resolved(z.shape, s, axes, half=True)
    spectrum = to_half(grad, lengths, axes, OPPOSITE[norm])
    # Every frequency but zero and Nyquist's also stands for its mirror image.
    np.moveaxis(spectrum, axes[-1], 0)[1 : (lengths[-1] + 1) // 2] *= 2
    return resized(spectrum, z.shape)
