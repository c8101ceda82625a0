"""Normalisation of runs of consecutive elements, which is what the per-sample layers all do."""

import math
from typing import Any, NamedTuple

import numpy as np

from opconform.reference.base import Array, sum_to_shape


class Runs(NamedTuple):
    length: int
    """How many consecutive elements share their statistics."""
    parameters: tuple[int, ...]
    """The shape of the weight and the bias."""
    trailing: int = 0
    """How many axes of the input follow theirs."""
    centred: bool = True

    def mean(self, array: Array) -> Array:
        means = array.reshape(-1, self.length).sum(1) / self.length
        return means.repeat(self.length).reshape(array.shape)

    def aligned(self, parameter: Array | None, default: float) -> Any:
        if parameter is not None and parameter.shape != self.parameters:
            raise ValueError(f"the weight and the bias must have shape {self.parameters}")
        return default if parameter is None else parameter.reshape(self.parameters + (1,) * self.trailing)

    def for_parameter(self, terms: Array) -> Array:
        """The adjoint of broadcasting an aligned parameter."""
        return sum_to_shape(terms, self.parameters + (1,) * self.trailing).reshape(self.parameters)

    def standardized(self, x: Array, eps: float) -> tuple[Array, Array]:
        """The normalised values, and the deviation that they were divided by."""
        if eps <= 0:
            raise ValueError("eps must be positive")
        differences = x - self.mean(x) if self.centred else x
        deviation = np.sqrt(self.mean(differences**2) + eps)
        return differences / deviation, deviation

    def normalized(self, x: Array, weight: Array | None, bias: Array | None, eps: float) -> Array:
        return self.standardized(x, eps)[0] * self.aligned(weight, 1) + self.aligned(bias, 0)

    def gradients(self, grad: Array, x: Array, weight: Array | None, eps: float) -> tuple[Array, ...]:
        """Of x, the weight and the bias."""
        z, deviation = self.standardized(x, eps)
        of_z = grad * self.aligned(weight, 1)
        of_x = of_z - z * self.mean(of_z * z) - (self.mean(of_z) if self.centred else 0)
        return of_x / deviation, self.for_parameter(grad * z), self.for_parameter(grad)


def last_axes(x: Array, normalized_shape: int | tuple[int, ...], *, centred: bool = True) -> Runs:
    shape = (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
    if not shape or 0 in shape or x.shape[-len(shape) :] != shape:
        raise ValueError("normalized_shape must be the lengths of the last axes of x, and not empty")
    return Runs(math.prod(shape), shape, centred=centred)


def channel_groups(x: Array, num_groups: int) -> Runs:
    if x.ndim < 2 or 0 in x.shape[1:] or num_groups < 1 or x.shape[1] % num_groups:
        raise ValueError("x needs channels that the groups divide, and only its batch may be empty")
    return Runs(math.prod(x.shape[1:]) // num_groups, x.shape[1:2], x.ndim - 2)


def channels(x: Array) -> Runs:
    if x.ndim < 3:
        raise ValueError("x needs a batch axis, channels and a spatial axis")
    return channel_groups(x, x.shape[1])
