"""What rounding a sample's position may do to a warped image.

The bounds run the reference's formulas on absolute values, with other weights around each point.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from opconform.cases.kit.accuracy import Accuracy, Bound, Evaluation
from opconform.reference import warping as reference
from opconform.reference._warping_samples import AxisTaps, Samples, padded, whole
from opconform.reference.base import Array

_RADIUS = {"nearest": 0.5, "bilinear": 1, "bicubic": 2}
FLOAT32_EPS = 2.0**-23


class Points(NamedTuple):
    """Along one axis, as (batch, points) arrays."""

    positions: Array
    errors: Array
    """How far rounding may move each."""
    near: AxisTaps
    """Weight 1 on every pixel that a kernel may read, if only to multiply it by zero."""


def points_at(positions: Array, errors: Array, mode: str, rate: float = 1.0) -> Points:
    """`rate` is in pixels per unit of the coordinate."""
    errors, reach = np.fmin(errors, 0.5), math.ceil(_RADIUS[mode])
    centre, steps = np.rint(positions)[:, None], np.arange(-reach, reach + 1)[:, None]
    reads = 1.0 * (np.abs(positions[:, None] - centre - steps) <= _RADIUS[mode] + errors[:, None])
    return Points(
        positions, errors, AxisTaps(whole(centre) + steps, reads, reads * rate * (mode != "nearest"))
    )


def grid_points(
    eps: float, x: Array, grid: Array, mode: str, padding_mode: str, align_corners: bool
) -> list[Points]:
    axes = []
    for positions, length in zip(reference._grid_positions(x, grid, align_corners), x.shape[2:], strict=True):
        errors, rate = 2 * eps * (np.abs(positions) + length), (length - align_corners) / 2
        if mode != "bicubic":
            axes.append(
                points_at(
                    padded(positions, length, padding_mode, align_corners)[0], errors, mode, rate
                )._replace(positions=positions)
            )
            continue
        points = points_at(positions, errors, mode, rate)
        pixels = whole(padded(1.0 * points.near.pixels, length, padding_mode, align_corners)[0])
        axes.append(points._replace(near=points.near._replace(pixels=pixels)))
    return axes


def deformed_points(
    eps: float, x: Array, offset: Array, weight: Array, bias: Any, mask: Any, **geometry: Any
) -> list[Points]:
    positions = reference._deformed_positions(x, offset, weight, **geometry)
    return [points_at(along, eps * (np.abs(along) + 1), "bilinear") for along in positions]


def nearby(axes: Sequence[Points], x: Array) -> Samples:
    return Samples([axis.near for axis in axes], x.shape[2:])


def on_pixel_line(axis: Points) -> Array:
    """Bilinear weights have a kink there."""
    return ~(np.abs(axis.positions - np.rint(axis.positions)) > axis.errors)


def is_between_pixels(axes: Sequence[Points]) -> Array:
    """Points that have more than one nearest pixel, to within rounding."""
    return np.any([axis.near.weights.sum(1) > 1 for axis in axes], 0)


def finite_size(array: Array | None) -> Any:
    return None if array is None else np.where(np.isfinite(array), np.abs(array), 0)


def _array_sizes(**args: Any) -> dict[str, Any]:
    return {name: finite_size(a) for name, a in args.items() if a is None or isinstance(a, np.ndarray)}


@dataclass(frozen=True)
class Warped(Accuracy):
    """A weighted sum whose weights are off by the rounding of the positions."""

    points: Callable[..., list[Points]]
    formula: Callable[..., Any]
    """`formula(samples, <the operands>)`, and likewise the next with the cotangent."""
    gradients: Callable[..., Any]
    terms: Callable[..., int]
    operands: Callable[..., dict[str, Any]] = _array_sizes
    """The magnitudes that the formulas take, those that have gradients first."""

    @property
    def floor(self) -> float:
        return 0.25

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        args, eps = evaluation.args, evaluation.eps
        axes = self.points(eps, **args)
        operands = self.operands(**args)
        # A weighted pixel may underflow before the chain rule magnifies it.
        operands["x"] = np.fmax(operands["x"], evaluation.tiny / eps)
        count = self.terms(evaluation.is_gradient, **args)

        def sizes(gains: Any, *, with_bias: bool = True) -> list[Array]:
            near = axes[0].near
            first = AxisTaps(near.pixels, near.weights * gains, near.slopes * gains)
            samples = Samples([first, *(axis.near for axis in axes[1:])], args["x"].shape[2:])
            if not evaluation.is_gradient:
                return [
                    self.formula(
                        samples, *(a if with_bias or name != "bias" else None for name, a in operands.items())
                    )
                ]
            every = zip(
                operands, self.gradients(samples, np.abs(evaluation.grad()), *operands.values()), strict=False
            )
            return [
                size * (with_bias or name != "bias") for name, size in every if operands[name] is not None
            ]

        if args.get("mode") == "nearest":
            doubts: Any = 1.0 * is_between_pixels(axes)
            rounding = 2 * eps * count**0.5 * evaluation.is_gradient
        else:
            # No weight, and no weight's slope, changes faster than this.
            doubts = (4.5 if args.get("mode") == "bicubic" and evaluation.is_gradient else 1.5) * sum(
                axis.errors for axis in axes
            )
            rounding = eps * (4 + 2 * count**0.5)
        pairs = zip(sizes(1.0), sizes(doubts[:, None], with_bias=False), strict=True)
        # What a sample loses to underflow is then multiplied by these.
        factors = [args[name] for name in ("mask", "weight") if args.get(name) is not None]
        gain = np.prod([np.abs(factor[np.isfinite(factor)]).max(initial=1) for factor in factors])
        return [
            Bound(moved + rounding * terms, terms, count * eps * terms, terms, count * gain)
            for terms, moved in pairs
        ]


def beside_non_finite(x: Array, axes: Sequence[Points], samples: Samples, mode: str) -> Array:
    """A kernel may multiply a pixel by a weight of zero, so only samples that truly read a NaN are fixed."""
    if mode == "nearest":
        fixed = ~is_between_pixels(axes)[:, None]
    else:
        share = np.abs(samples.read(1.0 * np.isnan(x)))
        fixed = share > 2**-10 + 4 * np.sum([axis.errors for axis in axes], 0)[:, None]
    return ~fixed & (nearby(axes, x).read(1.0 * ~np.isfinite(x)) > 0)
