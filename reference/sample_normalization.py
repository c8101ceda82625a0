"""Normalisation layers that treat each sample by itself. Variances are biased."""

import numpy as np

from opconform.reference._convolution_windows import images
from opconform.reference._standardizing import channel_groups, channels, last_axes
from opconform.reference.base import Array, convention, gradient_of


def layer_norm(
    x: Array,
    weight: Array | None = None,
    bias: Array | None = None,
    *,
    normalized_shape: int | tuple[int, ...],
    eps: float = 1e-5,
) -> Array:
    """(x - mean) / sqrt(variance + eps) * weight + bias, over the last axes, of `normalized_shape`."""
    return last_axes(x, normalized_shape).normalized(x, weight, bias, eps)


@gradient_of(layer_norm)
def _(
    grad: Array,
    x: Array,
    weight: Array | None,
    bias: Array | None,
    *,
    normalized_shape: int | tuple[int, ...],
    eps: float,
) -> tuple[Array, ...]:
    return last_axes(x, normalized_shape).gradients(grad, x, weight, eps)


def rms_norm(
    x: Array, weight: Array | None = None, *, normalized_shape: int | tuple[int, ...], eps: float = 1e-5
) -> Array:
    """x / sqrt(mean(x^2) + eps) * weight, over the last axes, which have `normalized_shape`."""
    return last_axes(x, normalized_shape, centred=False).normalized(x, weight, None, eps)


@gradient_of(rms_norm)
def _(
    grad: Array, x: Array, weight: Array | None, *, normalized_shape: int | tuple[int, ...], eps: float
) -> tuple[Array, ...]:
    return last_axes(x, normalized_shape, centred=False).gradients(grad, x, weight, eps)[:2]


def group_norm(
    x: Array, weight: Array | None = None, bias: Array | None = None, *, num_groups: int, eps: float = 1e-5
) -> Array:
    """`layer_norm` of each group of channels of each sample, with a weight and a bias for each channel."""
    return channel_groups(x, num_groups).normalized(x, weight, bias, eps)


@gradient_of(group_norm)
def _(
    grad: Array, x: Array, weight: Array | None, bias: Array | None, *, num_groups: int, eps: float
) -> tuple[Array, ...]:
    return channel_groups(x, num_groups).gradients(grad, x, weight, eps)


def instance_norm(
    x: Array, weight: Array | None = None, bias: Array | None = None, *, eps: float = 1e-5
) -> Array:
    """`group_norm` with one group for each channel. The statistics are always the input's own."""
    return channels(x).normalized(x, weight, bias, eps)


@gradient_of(instance_norm)
def _(grad: Array, x: Array, weight: Array | None, bias: Array | None, *, eps: float) -> tuple[Array, ...]:
    return channels(x).gradients(grad, x, weight, eps)


def _over_neighbours(terms: Array, before: int, after: int) -> Array:
    """For each channel, the sum from `before` channels below it to `after` above."""
    count = terms.shape[1]
    padded = np.zeros((len(terms), before + count + after, *terms.shape[2:]), terms.dtype)
    padded[:, before : before + count] = terms
    return np.add.reduce([padded[:, start : start + count] for start in range(before + after + 1)])


def _response(x: Array, size: int, alpha: float, k: float, squares: str) -> tuple[Array, Array]:
    """The base of the power, and what the sum of squares is multiplied by in it."""
    if size < 1 or k <= 0 or alpha < 0:
        raise ValueError("size and k must be positive, and alpha not negative")
    gain = np.asarray(alpha, x.dtype) / (size if squares == "mean" else 1)
    return k + gain * _over_neighbours(images(x, max(x.ndim - 2, 1)) ** 2, size // 2, (size - 1) // 2), gain


@convention(
    "squares", mean="alpha multiplies the sum of squares over size", sum="alpha multiplies the sum of squares"
)
def local_response_norm(
    x: Array, *, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0, squares: str = "mean"
) -> Array:
    """x / (k + alpha / size * sum of squares)^beta, summing channels c - size // 2 to c + (size - 1) // 2."""
    return x / _response(x, size, alpha, k, squares)[0] ** beta


@gradient_of(local_response_norm)
def _(
    grad: Array, x: Array, *, size: int, alpha: float, beta: float, k: float, squares: str = "mean"
) -> Array:
    base, gain = _response(x, size, alpha, k, squares)
    direct = grad / base**beta
    return direct - 2 * beta * gain * x * _over_neighbours(direct * x / base, (size - 1) // 2, size // 2)
