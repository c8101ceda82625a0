"""Normalisation layers that treat each sample by itself."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._normalization_spread import Standardized
from opconform.cases._normalization_underflow import Underflowing
from opconform.cases.kit import HALVES, Args, Conditioned, Draw, Op, op
from opconform.cases.kit.dtypes import FORMAT
from opconform.cases.kit.rejections import Rejections
from opconform.reference import sample_normalization as reference
from opconform.reference._standardizing import Runs, channel_groups, channels, last_axes
from opconform.reference.base import Array

_AFFINE = ["both", "neither", "weight", "bias"]
_EPS = [1e-5, 1e-12, 0.3]


def _sizes(runs: Runs, x: Array, eps: float) -> tuple[Array, Array, Array]:
    """The deviation, the size of the normalised values, and the size of the terms that cancel in them."""
    z, deviation = runs.standardized(x, eps)
    return deviation, np.abs(z), (np.abs(x) + (runs.mean(np.abs(x)) if runs.centred else 0)) / deviation


def _magnitude(runs: Runs, x: Array, weight: Array | None, bias: Array | None, eps: float) -> Array:
    return _sizes(runs, x, eps)[2] * np.abs(runs.aligned(weight, 1)) + np.abs(runs.aligned(bias, 0))


def _gradient_magnitudes(
    grad: Array, runs: Runs, x: Array, weight: Array | None, bias: Array | None, eps: float
) -> tuple[Array, ...]:
    deviation, z, cancelling = _sizes(runs, x, eps)
    # Where the values are all equal, the rounding of the mean is all there is to them.
    z = z + (4 + 2 * runs.length**0.5) * FORMAT["float32"].eps * cancelling
    size = np.abs(grad * runs.aligned(weight, 1))
    of_x = size + cancelling * runs.mean(size * z) + z * runs.mean(size * cancelling)
    of_x = of_x + (runs.mean(size) if runs.centred else 0)
    parameters = ((weight, np.abs(grad) * cancelling), (bias, np.abs(grad)))
    return of_x / deviation, *(runs.for_parameter(terms) for given, terms in parameters if given is not None)


def _gain(runs: Runs, x: Array, weight: Array | None, bias: Array | None, eps: float) -> Array:
    """The mean, the difference from it, or the normalised value may underflow before it is scaled."""
    return np.nan_to_num(2 * np.abs(runs.aligned(weight, 1)) * (1 + 1 / runs.standardized(x, eps)[1]))


def _relative_spread(runs: Runs, x: Array, *_: Any) -> Array:
    if not runs.centred:
        return np.ones(x.shape)
    # Equal values must give exactly 0, whatever their mean rounds to.
    centred = x - runs.mean(x)
    return np.broadcast_to(
        np.sqrt(runs.mean((centred - runs.mean(centred)) ** 2)) / np.abs(runs.mean(x)), x.shape
    )


def _is_off_centre(runs: Runs, x: Array, weight: Any, bias: Any, eps: float) -> Array:
    """Whatever eps is: it scales the result and the error of the rounded mean alike."""
    return _relative_spread(runs, x) < 1 / 4


def _deviates_less_than(limit: float, runs: Runs, x: Array, weight: Any, bias: Any, eps: float) -> Array:
    return runs.standardized(x, eps)[1] < limit


def _is_widely_spread(runs: Runs, x: Array, weight: Any, bias: Any, eps: float) -> Array:
    return runs.standardized(x, eps)[1] > 2.0**52


def _is_swamped(runs: Runs, x: Array, weight: Array | None, bias: Array | None, eps: float) -> Array:
    scaled = np.abs(runs.normalized(x, weight, None, eps))
    return 256 * scaled <= np.abs(runs.aligned(bias, 0)) + 2.0**-100


def _infinite_weight(runs: Runs, x: Array, weight: Array | None, *_: Any) -> Any:
    """Folding the layer into x * scale + shift is standard, and there an infinite scale gives inf - inf."""
    return np.isinf(runs.aligned(weight, 1))


def _longer(name: str) -> Callable[..., Args | None]:
    def spoil(**args: Any) -> Args | None:
        given = args[name]
        return None if given is None or len(given) < 2 else {name: np.concatenate([given, given[:1]])}

    return spoil


def _standardizing(
    normalize: Callable[..., Array], runs_of: Callable[..., Runs], rejects: Rejections, **options: Any
) -> Callable[..., Op]:
    def with_runs(function: Callable[..., Any]) -> Callable[..., Any]:
        def of_args(*grad: Array, x: Array, weight: Any, eps: float, bias: Any = None, **layout: Any) -> Any:
            return function(*grad, runs_of(x, **layout), x, weight, bias, eps)

        return of_args

    length = with_runs(lambda runs, *_: runs.length)
    longest_sum = with_runs(lambda runs, x, *_: runs.length + x.size // np.prod(runs.parameters))
    names = ("weight",) if normalize is reference.rms_norm else ("weight", "bias")
    of_values = Underflowing(
        Conditioned(ulps=4, terms=length, magnitude=with_runs(_magnitude)), with_runs(_gain)
    )
    of_gradients = Underflowing(
        Conditioned(ulps=4, terms=longest_sum, magnitude=with_runs(_gradient_magnitudes)),
        lambda **args: longest_sum(**args) / args["eps"] ** 0.5,
    )
    return op(
        normalize,
        Standardized(of_values, with_runs(_relative_spread)),
        gradient_accuracy=Standardized(of_gradients, with_runs(_relative_spread)),
        options=dict(affine=_AFFINE if "bias" in names else ["weight", "neither"], eps=_EPS, **options),
        undefined=with_runs(_infinite_weight),
        triggers={
            "the mean is large against the spread": with_runs(_is_off_centre),
            "the statistics are of one value": lambda **args: length(**args) == 1,
            "a scaled value is lost beside its bias, or underflows": with_runs(_is_swamped),
            "the deviation is too small for float16 to invert": with_runs(
                partial(_deviates_less_than, 2**-15)
            ),
            "the deviation is below 2^-8": with_runs(partial(_deviates_less_than, 2**-8)),
            "the deviation is beyond 2^52": with_runs(_is_widely_spread),
            "every axis is normalised": with_runs(lambda runs, x, *_: len(runs.parameters) == x.ndim),
            "the statistics are of 64 or more values": lambda **args: length(**args) >= 64,
        },
        rejects=rejects | {f"the {name} is too long": _longer(name) for name in names},
    )


def _operands(d: Draw, shape: tuple[int, ...], parameters: tuple[int, ...], affine: str) -> Args:
    # Mixed-precision training keeps the parameters in float32.
    mixed = d.dtype in HALVES and d.boolean()

    def parameter(name: str) -> Array | None:
        values = d.array(parameters) if affine in ("both", name) else None
        return values.astype(np.float32) if mixed and values is not None else values

    return dict(x=d.array(shape), weight=parameter("weight"), bias=parameter("bias"))


def _last_axes(d: Draw, axes: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """The input's shape, and the part of it that is normalised."""
    shape = d.shape(1 if axes == "one" else 2, 5, most=70_100)
    if 0 in shape:
        shape = (0, *(length or 2 for length in shape))
    elif max(shape) > 6 and d.boolean():
        shape = tuple(sorted(shape))
    return shape, shape[-1 if axes == "one" else -d.integer(2, len(shape) - (0 in shape)) :]


def _spelled(d: Draw, shape: tuple[int, ...]) -> Any:
    return shape[0] if len(shape) == 1 and d.boolean() else shape


_BAD_SHAPE: Rejections = {
    "normalized_shape is not that of the input": lambda x, weight, **args: (
        dict(normalized_shape=(x.shape[-1] + 1,)) if weight is None and args.get("bias") is None else None
    )
}


@_standardizing(reference.layer_norm, last_axes, _BAD_SHAPE, axes=["one", "several"])
def layer_norm(d: Draw, affine: str, eps: float, axes: str) -> Args:
    shape, normalized = _last_axes(d, axes)
    return _operands(d, shape, normalized, affine) | dict(normalized_shape=_spelled(d, normalized), eps=eps)


@_standardizing(reference.rms_norm, partial(last_axes, centred=False), _BAD_SHAPE, axes=["one", "several"])
def rms_norm(d: Draw, affine: str, eps: float, axes: str) -> Args:
    shape, normalized = _last_axes(d, axes)
    weight = d.array(normalized) if affine == "weight" else None
    return dict(x=d.array(shape), weight=weight, normalized_shape=_spelled(d, normalized), eps=eps)


def _images(d: Draw, ranks: list[int], most: int = 70_100) -> tuple[int, ...]:
    rank = d.choice(ranks)
    return d.dims(rank, least=[0, *[1] * (rank - 1)], most=[300, 1100, *[most] * (rank - 2)])


@_standardizing(
    reference.group_norm,
    channel_groups,
    {
        "the groups do not divide the channels": lambda x, **_: (
            dict(num_groups=x.shape[1] - 1) if x.shape[1] > 2 else None
        )
    },
    groups=["several", "one", "every channel"],
)
def group_norm(d: Draw, affine: str, eps: float, groups: str) -> Args:
    batch, width, *size = _images(d, [4, 4, 4, 3, 5, 2])
    count = d.integer(2, 3) if groups == "several" else 1
    operands = _operands(d, (batch, count * width, *size), (count * width,), affine)
    return operands | dict(num_groups=width if groups == "every channel" else count, eps=eps)


@_standardizing(reference.instance_norm, channels, {})
def instance_norm(d: Draw, affine: str, eps: float) -> Args:
    shape = _images(d, [4, 4, 4, 3, 5])
    return _operands(d, shape, shape[1:2], affine) | dict(eps=eps)


def _response_gradient_magnitude(
    grad: Array, x: Array, size: int, alpha: float, beta: float, k: float
) -> Array:
    """The gradient's two terms, which cancel, under whichever convention makes them larger."""
    sizes = []
    for squares in ("mean", "sum"):
        base, gain = reference._response(x, size, alpha, k, squares)
        direct = np.abs(grad) / base**beta
        spread = reference._over_neighbours(direct * np.abs(x) / base, (size - 1) // 2, size // 2)
        sizes.append(direct + 2 * beta * gain * np.abs(x) * spread)
    return np.maximum(*sizes)


@op(
    reference.local_response_norm,
    Conditioned(ulps=4, terms=lambda size, **_: size),
    gradient_accuracy=Conditioned(terms=lambda size, **_: size, magnitude=_response_gradient_magnitude),
    options=dict(size=[5, 3, 2, 1], alpha=[1e-4, 0.5], beta=[0.75, 0.5, 1.0], k=[1.0, 2.0, 0.125]),
    triggers={"the window is even": lambda size, **_: size % 2 == 0},
    rejects={"the window is empty": lambda **_: dict(size=0)},
)
def local_response_norm(d: Draw, size: int, **options: float) -> Args:
    batch, width, *rest = _images(d, [4, 4, 4, 3, 5], most=4200)
    x = d.array((batch, width + d.integer(0, 4) * (1 < width < 5), *rest))
    return dict(x=x, size=size + 2 * d.boolean() * (size in (2, 5)), **options)
