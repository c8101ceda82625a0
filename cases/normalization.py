"""Normalisation layers."""

import math
from typing import Any

import numpy as np

from opconform.cases._normalization_underflow import Underflowing
from opconform.cases.kit import HALVES, Args, Conditioned, Draw, op
from opconform.reference import normalization as reference
from opconform.reference.base import Array
from opconform.reference.normalization import _by_channel, _channel_mean, _channel_sum, _statistics


def _uses_batch(training: bool, frozen: bool, **_: Any) -> bool:
    return training and not frozen


def _sizes(x: Array, running_mean: Any, running_var: Any, eps: float, **mode: Any) -> tuple[Array, ...]:
    """The deviation, the size of the normalised values, and the size of the terms that cancel in them."""
    mean, deviation = _statistics(x, running_mean, running_var, _uses_batch(**mode), eps)
    summed = _channel_mean(np.abs(x)) if _uses_batch(**mode) else np.abs(mean)
    return deviation, np.abs(x - mean) / deviation, (np.abs(x) + summed) / deviation


def _magnitude(x: Array, weight: Array | None, bias: Array | None, **args: Any) -> Array:
    return _sizes(x, **args)[2] * np.abs(_by_channel(weight, x, 1)) + np.abs(_by_channel(bias, x, 0))


def _gradient_magnitudes(grad: Array, x: Array, weight: Any, bias: Any, **args: Any) -> tuple[Array, ...]:
    deviation, z, cancelling = _sizes(x, **args)
    of_z = size = np.abs(grad)
    if _uses_batch(**args):
        of_z = size + _channel_mean(size) + cancelling * _channel_mean(size * z)
        of_z = of_z + z * _channel_mean(size * cancelling)
    parameters = ((weight, size * cancelling), (bias, size))
    of_parameters = (_channel_sum(terms).ravel() for given, terms in parameters if given is not None)
    return of_z / deviation * np.abs(_by_channel(weight, x, 1)), *of_parameters


def _per_channel(x: Array, **_: Any) -> int:
    return x[:, 0].size


def _averaged(x: Array, **args: Any) -> int:
    return _per_channel(x) if _uses_batch(**args) else 1


def _gain(x: Array, weight: Array | None, bias: Array | None, **args: Any) -> Array:
    """The mean, and the difference from it, may underflow before they are scaled."""
    return np.nan_to_num(2 * np.abs(_by_channel(weight, x, 1)) / _sizes(x, **args)[0])


def _infinite_weight(x: Array, weight: Array | None, **_: Any) -> Array:
    """Folding the layer into x * scale + shift is standard, and there an infinite scale gives inf - inf."""
    return np.isinf(_by_channel(weight, x, 1))


def _is_off_centre(x: Array, running_mean: Any, running_var: Any, **args: Any) -> Array:
    mean, deviation = _statistics(x, running_mean, running_var, _uses_batch(**args), math.ulp(0))
    return np.abs(mean) > 4 * deviation


def _longer(name: str) -> Any:
    def spoil(**args: Any) -> Args | None:
        vector = args[name]
        return None if vector is None or vector.size < 2 else {name: np.concatenate([vector, vector[:1]])}

    return spoil


@op(
    reference.batch_norm,
    Underflowing(Conditioned(ulps=4, terms=_averaged, magnitude=_magnitude), _gain),
    gradient_accuracy=Underflowing(
        Conditioned(ulps=4, terms=_per_channel, magnitude=_gradient_magnitudes),
        lambda x, eps, **_: _per_channel(x) / eps**0.5,
    ),
    options=dict(
        mode=["training", "untracked", "inference", "frozen"],
        affine=["both", "neither", "weight", "bias"],
        eps=[1e-5, 1e-3, 0.3],
    ),
    undefined=_infinite_weight,
    triggers={
        "the statistics are the batch's": _uses_batch,
        "a channel has one value": lambda x, **_: x[:, 0].size == 1,
        "a channel's mean is large against its spread": _is_off_centre,
    },
    rejects={"the weight is too long": _longer("weight"), "the bias is too long": _longer("bias")},
)
def batch_norm(d: Draw, mode: str, affine: str, eps: float) -> Args:
    shape = d.shape(2, 5, most=70_100)
    if shape[1] == 0:
        shape = (0, 2, *shape[2:])
    # Mixed-precision training keeps the parameters and statistics in float32.
    mixed = d.dtype in HALVES and d.boolean()

    def vector(used: bool = True) -> Array:
        values = (d.array if used else d.ordinary)(shape[1:2])
        return values.astype(np.float32) if mixed else values

    given = mode in ("inference", "frozen")
    return dict(
        x=d.array(shape),
        running_mean=None if mode == "untracked" else vector(given),
        running_var=None if mode == "untracked" else np.abs(vector(given)),
        weight=vector() if affine in ("both", "weight") else None,
        bias=vector() if affine in ("both", "bias") else None,
        training=mode != "inference",
        frozen=mode == "frozen",
        eps=eps,
    )
