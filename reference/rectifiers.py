"""Activations that are made of linear pieces, or of their product with x. NaN stays NaN."""

import numpy as np

from opconform.reference.base import Array, gradient_of


def leaky_relu(x: Array, *, negative_slope: float = 0.01) -> Array:
    """x where it is positive, and negative_slope * x elsewhere."""
    return np.where(x > 0, x, negative_slope * x)


@gradient_of(leaky_relu)
def _(grad: Array, x: Array, *, negative_slope: float = 0.01) -> Array:
    return grad * np.where(x > 0, 1, negative_slope)


def _by_channel(weight: Array, x: Array) -> Array:
    if weight.ndim > 1 or weight.size not in (1, *x.shape[1:2]):
        raise ValueError(f"weights of shape {weight.shape} do not fit the channels of {x.shape}")
    return weight.reshape(() if weight.size == 1 else (weight.size, *[1] * (x.ndim - 2)))


def prelu(x: Array, weight: Array) -> Array:
    """x where it is positive, and weight * x elsewhere. The weight is shared, or goes along axis 1."""
    return np.where(x > 0, x, _by_channel(weight, x) * x)


@gradient_of(prelu)
def _(grad: Array, x: Array, weight: Array) -> tuple[Array, Array]:
    of_weight = grad * np.minimum(x, 0)
    of_x = grad * np.where(x > 0, 1, _by_channel(weight, x))
    return of_x, of_weight if weight.size == 1 else np.moveaxis(of_weight, 1, -1)


def hardtanh(x: Array, *, min_val: float = -1, max_val: float = 1) -> Array:
    """x, limited to the range from min_val to max_val."""
    if min_val > max_val:
        raise ValueError("min_val must not exceed max_val")
    return np.minimum(np.maximum(x, min_val), max_val)


@gradient_of(hardtanh)
def _(grad: Array, x: Array, *, min_val: float = -1, max_val: float = 1) -> Array:
    return grad * ((x > min_val) & (x < max_val))


def relu6(x: Array) -> Array:
    """min(max(x, 0), 6)."""
    return hardtanh(x, min_val=0, max_val=6)


@gradient_of(relu6)
def _(grad: Array, x: Array) -> Array:
    return grad * ((x > 0) & (x < 6))


def hardsigmoid(x: Array) -> Array:
    """0 below -3, 1 above 3, and x / 6 + 1/2 between."""
    return relu6(x + 3) / 6


@gradient_of(hardsigmoid)
def _(grad: Array, x: Array) -> Array:
    return grad * (np.abs(x) < 3) / 6


def hardswish(x: Array) -> Array:
    """0 below -3, x above 3, and x (x + 3) / 6 between."""
    return np.maximum(x, -3) * hardsigmoid(x)


@gradient_of(hardswish)
def _(grad: Array, x: Array) -> Array:
    return grad * np.where(np.abs(x) < 3, (2 * x + 3) / 6, x > 0)


def hardshrink(x: Array, *, lambd: float = 0.5) -> Array:
    """0 where |x| is at most lambd, and x elsewhere."""
    return np.where(np.abs(x) <= lambd, 0, x)


def softshrink(x: Array, *, lambd: float = 0.5) -> Array:
    """0 where |x| is at most lambd, and elsewhere x moved by lambd towards 0."""
    if lambd < 0:
        raise ValueError("lambd must not be negative")
    return x - np.clip(x, -lambd, lambd)


@gradient_of(hardshrink, softshrink)
def _(grad: Array, x: Array, *, lambd: float = 0.5) -> Array:
    return grad * (np.abs(x) > lambd)


def threshold(x: Array, *, threshold: float, value: float) -> Array:
    """`value` where x is at most the threshold, and x elsewhere."""
    return np.where(x <= threshold, value, x)


@gradient_of(threshold)
def _(grad: Array, x: Array, *, threshold: float, value: float) -> Array:
    return grad * (x > threshold)


def rrelu(x: Array, *, lower: float = 1 / 8, upper: float = 1 / 3) -> Array:
    """The randomised leaky ReLU in inference, where the slope is the mean of its range."""
    if lower > upper:
        raise ValueError("lower must not exceed upper")
    return leaky_relu(x, negative_slope=(lower + upper) / 2)


@gradient_of(rrelu)
def _(grad: Array, x: Array, *, lower: float = 1 / 8, upper: float = 1 / 3) -> Array:
    return grad * np.where(x > 0, 1, (lower + upper) / 2)


def _in_groups(x: Array, size: int, axis: int) -> Array:
    """With the channels last, and split into groups."""
    rows = np.moveaxis(x, axis, -1)
    return rows.reshape(*rows.shape[:-1], -(-rows.shape[-1] // size), size)


def maxout(x: Array, *, size: int, axis: int = 1) -> Array:
    """The maximum of every `size` neighbouring channels along an axis. Ties may share its gradient."""
    return np.moveaxis(_in_groups(x, size, axis).max(-1), -1, axis)


@gradient_of(maxout)
def _(grad: Array, x: Array, *, size: int, axis: int = 1) -> Array:
    is_first = _in_groups(x, size, axis).argmax(-1, keepdims=True) == np.arange(size)
    by_group = np.moveaxis(grad, axis, -1)[..., None] * is_first
    return np.moveaxis(by_group.reshape(np.moveaxis(x, axis, -1).shape), -1, axis)
