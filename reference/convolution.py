"""Convolutions of (batch, channels, ...) images with one to three spatial axes."""

import math
from typing import Any

import numpy as np

from opconform.reference._convolution_windows import (
    Pair,
    PerAxis,
    each,
    images,
    overlap_add,
    spans,
    tap_positions,
    windows,
)
from opconform.reference.base import Array, gradient_of


def _forward_taps(
    x: Array, weight: Array, stride: PerAxis, padding: PerAxis | str, dilation: PerAxis
) -> list[Array]:
    rank, reach = x.ndim - 2, spans(weight.shape[2:], dilation)
    if padding == "same":
        if max(each(stride, rank, 1)) > 1:
            raise ValueError('padding="same" needs a stride of 1')
        counts, padding = x.shape[2:], tuple((span - 1) // 2 for span in reach)
    else:
        axes = zip(x.shape[2:], reach, each(stride, rank, 1), each(padding, rank, 0), strict=True)
        counts = tuple((length + 2 * p - span) // s + 1 for length, span, s, p in axes)
    return tap_positions(each(counts, rank, 1), weight.shape[2:], stride, padding, dilation)


def _transposed_size(
    x: Array, weight: Array, stride: PerAxis, padding: PerAxis, output_padding: PerAxis, dilation: PerAxis
) -> tuple[int, ...]:
    rank, reach = x.ndim - 2, spans(weight.shape[2:], dilation)
    strides, extra = each(stride, rank, 1), each(output_padding, rank, 0)
    if any(e >= max(s, d) for e, s, d in zip(extra, strides, each(dilation, rank, 1), strict=True)):
        raise ValueError("output_padding must be below the stride or the dilation")
    axes = zip(x.shape[2:], reach, strides, each(padding, rank, 0), extra, strict=True)
    return each([(length - 1) * s + span - 2 * p + e for length, span, s, p, e in axes], rank, 1)


def _check_channels(x: Array, weight: Array, groups: int, channels_axis: int, rank: int = 2) -> None:
    if images(x, rank).ndim != weight.ndim or 0 in weight.shape:
        raise ValueError("weight must have as many axes as x, and none may be empty")
    if groups < 1 or len(weight) % groups:
        raise ValueError("groups must divide the channels")
    if x.shape[1] != (len(weight), groups * weight.shape[1])[channels_axis]:
        raise ValueError("x and weight differ in their channels")


def _grouped(array: Array, groups: int, rank: int) -> Array:
    """(batch, groups, everything else in a group, positions)."""
    inner = math.prod(array.shape[1:-rank]) // groups
    return array.reshape(len(array), groups, inner, math.prod(array.shape[-rank:]))


def _filtered(patches: Array, weight: Array, groups: int) -> Array:
    """Each window of (batch, channels, taps, *windows) patches, dotted with each filter of its group."""
    filters = weight.reshape(groups, len(weight) // groups, -1)
    sums = np.einsum("gok,ngkp->ngop", filters, _grouped(patches, groups, weight.ndim - 2))
    return sums.reshape(len(patches), len(weight), *patches.shape[3:])


def _of_patches(features: Array, weight: Array, groups: int) -> Array:
    """The adjoint of `_filtered` in its patches."""
    filters = weight.reshape(groups, len(weight) // groups, -1)
    patches = np.einsum("gok,ngop->ngkp", filters, _grouped(features, groups, weight.ndim - 2))
    return patches.reshape(len(features), groups * weight.shape[1], weight[0, 0].size, *features.shape[2:])


def _of_weight(features: Array, patches: Array, weight: Array, groups: int) -> Array:
    """The adjoint of `_filtered` in its weight."""
    grouped = (_grouped(array, groups, weight.ndim - 2) for array in (features, patches))
    return np.einsum("ngop,ngkp->gok", *grouped).reshape(weight.shape)


def _of_bias(grad: Array) -> Array:
    return grad.sum((0, *range(2, grad.ndim)))


def _biased(result: Array, bias: Array | None) -> Array:
    if bias is not None and bias.shape != result.shape[1:2]:
        raise ValueError("bias must have one element for each output channel")
    return result if bias is None else result + bias.reshape(-1, *[1] * (result.ndim - 2))


def _convolution(x: Array, weight: Array, bias: Array | None, groups: int, *geometry: Any) -> Array:
    _check_channels(x, weight, groups, channels_axis=1, rank=x.ndim - 2)
    return _biased(_filtered(windows(x, _forward_taps(x, weight, *geometry)), weight, groups), bias)


def conv1d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    stride: PerAxis = 1,
    padding: PerAxis | str = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """`conv2d` of (batch, channels, length) signals."""
    return _convolution(images(x, 1), weight, bias, groups, stride, padding, dilation)


def conv2d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    stride: Pair = 1,
    padding: Pair | str = 0,
    dilation: Pair = 1,
    groups: int = 1,
) -> Array:
    """The cross-correlation of a zero-padded image with (outputs, channels / groups, height, width) filters.

    padding="same" keeps the image's size, and puts an odd pixel of padding at the end.
    """
    return _convolution(images(x, 2), weight, bias, groups, stride, padding, dilation)


def conv3d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    stride: PerAxis = 1,
    padding: PerAxis | str = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """`conv2d` of (batch, channels, depth, height, width) volumes."""
    return _convolution(images(x, 3), weight, bias, groups, stride, padding, dilation)


@gradient_of(conv1d, conv2d, conv3d)
def _(
    grad: Array, x: Array, weight: Array, bias: Array | None = None, *, groups: int = 1, **geometry: Any
) -> tuple[Array, ...]:
    taps = _forward_taps(x, weight, **geometry)
    of_x = overlap_add(_of_patches(grad, weight, groups), taps, x.shape[2:])
    return of_x, _of_weight(grad, windows(x, taps), weight, groups), _of_bias(grad)


def _transposed(
    x: Array,
    weight: Array,
    bias: Array | None,
    groups: int,
    stride: PerAxis,
    padding: PerAxis,
    output_padding: PerAxis,
    dilation: PerAxis,
) -> Array:
    _check_channels(x, weight, groups, channels_axis=0, rank=x.ndim - 2)
    size = _transposed_size(x, weight, stride, padding, output_padding, dilation)
    taps = tap_positions(x.shape[2:], weight.shape[2:], stride, padding, dilation)
    return _biased(overlap_add(_of_patches(x, weight, groups), taps, size), bias)


def conv_transpose1d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    stride: PerAxis = 1,
    padding: PerAxis = 0,
    output_padding: PerAxis = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """`conv_transpose2d` of (batch, channels, length) signals."""
    return _transposed(images(x, 1), weight, bias, groups, stride, padding, output_padding, dilation)


def conv_transpose2d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    stride: Pair = 1,
    padding: Pair = 0,
    output_padding: Pair = 0,
    dilation: Pair = 1,
    groups: int = 1,
) -> Array:
    """The adjoint of `conv2d`, with (channels, outputs / groups, height, width) filters.

    Each pixel adds a scaled filter to the result. `padding` crops every side, and `output_padding`
    then extends the bottom and the right.
    """
    return _transposed(images(x, 2), weight, bias, groups, stride, padding, output_padding, dilation)


def conv_transpose3d(
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    stride: PerAxis = 1,
    padding: PerAxis = 0,
    output_padding: PerAxis = 0,
    dilation: PerAxis = 1,
    groups: int = 1,
) -> Array:
    """`conv_transpose2d` of (batch, channels, depth, height, width) volumes."""
    return _transposed(images(x, 3), weight, bias, groups, stride, padding, output_padding, dilation)


@gradient_of(conv_transpose1d, conv_transpose2d, conv_transpose3d)
def _(
    grad: Array,
    x: Array,
    weight: Array,
    bias: Array | None = None,
    *,
    output_padding: PerAxis = 0,
    groups: int = 1,
    **geometry: Any,
) -> tuple[Array, ...]:
    patches = windows(grad, tap_positions(x.shape[2:], weight.shape[2:], **geometry))
    return _filtered(patches, weight, groups), _of_weight(x, patches, weight, groups), _of_bias(grad)


def _local_taps(x: Array, weight: Array, stride: Pair, padding: Pair) -> list[Array]:
    if weight.ndim != 6 or 0 in weight.shape or weight.shape[3] != images(x, 2).shape[1]:
        raise ValueError("weight must be (outputs, rows, columns, channels, height, width)")
    taps = _forward_taps(x, weight[:, 0, 0], stride, padding, 1)
    if weight.shape[1:3] != tuple(along.shape[1] for along in taps):
        raise ValueError("weight needs filters for each window")
    return taps


def local_conv2d(x: Array, weight: Array, *, stride: Pair = 1, padding: Pair = 0) -> Array:
    """`conv2d` with other filters for each window: (outputs, rows, columns, channels, height, width)."""
    patches = windows(x, _local_taps(x, weight, stride, padding))
    return np.einsum("nckyx,oyxck->noyx", patches, weight.reshape(*weight.shape[:4], -1))


@gradient_of(local_conv2d)
def _(grad: Array, x: Array, weight: Array, **geometry: Any) -> tuple[Array, ...]:
    taps = _local_taps(x, weight, **geometry)
    of_patches = np.einsum("noyx,oyxck->nckyx", grad, weight.reshape(*weight.shape[:4], -1))
    of_weight = np.einsum("noyx,nckyx->oyxck", grad, windows(x, taps))
    return overlap_add(of_patches, taps, x.shape[2:]), of_weight.reshape(weight.shape)
