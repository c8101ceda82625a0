"""Warps in pixel coordinates."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._warping_accuracy import (
    FLOAT32_EPS,
    Points,
    Warped,
    beside_non_finite,
    finite_size,
    on_pixel_line,
    points_at,
)
from opconform.cases._warping_coordinates import with_planned_kind
from opconform.cases.kit import Args, Draw, Op, op
from opconform.reference import pixel_warping as reference
from opconform.reference._warping_samples import bordered
from opconform.reference.base import Array

_BORDERS = ["replicate", "constant", "reflect", "reflect_101", "wrap"]


def _sources(points: Any = None, matrix: Any = None, size: Any = None, **_: Any) -> tuple[Array, Array]:
    """Each result's point, and the size of the terms that were rounded on the way to it."""
    if matrix is None:
        return points, np.abs(points)
    (top, bottom), (top_terms, bottom_terms) = (
        reference._projected(m, size) for m in (matrix, np.abs(matrix))
    )
    return top / bottom, 2 * (top_terms + np.abs(top / bottom) * bottom_terms) / np.abs(bottom)


def _points(eps: float, x: Array, border: str, mode: str = "bilinear", **args: Any) -> list[Points]:
    axes = []
    for along, terms, length in zip(*map(reference._by_axis, _sources(**args)), x.shape[2:], strict=True):
        points = points_at(along, eps * (terms + 1), mode)
        axes.append(
            points._replace(near=points.near._replace(pixels=bordered(points.near.pixels, length, border)))
        )
    return axes


def _operands(x: Array, fill: float, **args: Any) -> dict[str, Any]:
    chain = _sources(**args)[1]
    if "matrix" in args:
        denominators = reference._projected(args["matrix"], args["size"])[1]
        chain = reference._derivative(chain, denominators, args["matrix"])
    return dict(x=finite_size(x), chain=finite_size(chain), fill=abs(fill))


def _terms(of_gradient: bool, x: Array, **args: Any) -> int:
    count = math.prod(args["size"] if "size" in args else args["points"].shape[1:3])
    return 4 * x.shape[1] * count if of_gradient else 4


def _has_no_place(border: str, **args: Any) -> Array:
    """(batch, rows, columns) points that are not finite, or that rounding may move to another pixel."""
    points, terms = _sources(**args)
    surely_outside = (terms < 64 * np.abs(points)) & (border in ("constant", "replicate"))
    return np.asarray(~((terms < 2**16) | surely_outside).all(-1))


def _open_samples(x: Array, **args: Any) -> Array:
    unsure = _has_no_place(**args)[:, None]
    if np.isfinite(x).all():
        return unsure
    mode = args.get("mode", "bilinear")
    samples = reference._samples(x, _sources(**args)[0], mode, args["border"])
    beside = beside_non_finite(x, _points(FLOAT32_EPS, x, **args), samples, mode)
    return unsure | beside.reshape(*x.shape[:2], *unsure.shape[2:])


def _open_gradients(x: Array, **args: Any) -> dict[str, Array]:
    lost: Any = _has_no_place(**args)
    lines = [on_pixel_line(axis).reshape(lost.shape) for axis in _points(FLOAT32_EPS, x, **args)]
    kinks: Any = (np.stack(lines[::-1], -1) & (args.get("mode") != "nearest")) | lost[..., None]
    of_points = dict(points=kinks) if "points" in args else dict(matrix=kinks.any((1, 2, 3))[:, None, None])
    return dict(x=lost.any((1, 2))[:, None, None, None], **of_points)


def _is_far_past(**args: Any) -> bool:
    points = _sources(**args)[0]
    return bool(((points >= 2**24) & (points <= 2**31)).any())


def _warp(function: Callable[..., Array], operand: str, **options: Any) -> Callable[..., Op]:
    return op(
        function,
        Warped(_points, reference._read, reference._gradients, _terms, _operands),
        options=dict(border=_BORDERS, **options),
        undefined=_open_samples,
        undefined_gradient=_open_gradients,
        triggers={
            "a point is not finite, or 2^24 pixels away": lambda **args: (
                not (np.abs(_sources(**args)[0]) < 2**24).all()
            ),
            "a point is 2^24 to 2^31 pixels past the image": _is_far_past,
            "the image is one pixel long": lambda x, **_: 1 in x.shape[2:],
        },
        rejects={
            "the batches differ": lambda **args: {
                operand: np.concatenate([args[operand], args[operand][:1]])
            },
            "the border is unknown": lambda **_: dict(border="mirrored"),
        },
    )


def _images(d: Draw, border: str) -> tuple[Args, tuple[int, ...]]:
    """The arguments that all warps have, and the size of the result."""
    batch, channels, *lengths = d.dims(6, least=[0, 1, 1, 1, 1, 1], most=[20, 70, 300, 4200, 70, 300])
    height, width, *size = (n + d.integer(0, 3) * (1 < n < 4) for n in lengths)
    fill = d.choice([0.0, -1.5, 3.0]) if border == "constant" else 0.0
    return dict(x=d.array((batch, channels, height, width)), border=border, fill=fill), tuple(size)


@_warp(reference.remap, "points", mode=["bilinear", "nearest"], style=["inside", "outside", "pixels"])
def remap(d: Draw, border: str, mode: str, style: str) -> Args:
    args, size = _images(d, border)
    lengths, reach = np.array(args["x"].shape[:1:-1]), 3 if style == "outside" else 0.7
    points = (lengths - 1) / 2 + lengths * d.rng.uniform(-reach, reach, (len(args["x"]), *size, 2))
    return args | dict(
        points=with_planned_kind(d, np.rint(2 * points) / 2 if style == "pixels" else points), mode=mode
    )


def _transform(d: Draw, rows: int, border: str, style: str) -> Args:
    args, size = _images(d, border)
    count, lengths = len(args["x"]), np.array(args["x"].shape[:1:-1])
    matrix = np.tile(np.eye(3), (count, 1, 1))
    if style == "shift":
        matrix[:, :2, 2] = d.rng.integers(-6, 7, (count, 2)) / 2
    else:
        matrix[:, :2] += d.rng.normal(0, 0.3 if style == "slight" else 1.5, (count, 2, 3))
        matrix[:, :2] *= lengths[:, None] / np.array([*size[::-1], 2])
        # The denominator stays positive.
        matrix[:, 2] += d.rng.uniform(-0.3, 0.3, (count, 3)) / np.array([*size[::-1], 1])
    return args | dict(matrix=with_planned_kind(d, matrix[:, :rows]), size=size)


@_warp(reference.warp_affine, "matrix", style=["slight", "strong", "shift"])
def warp_affine(d: Draw, **options: str) -> Args:
    return _transform(d, 2, **options)


@_warp(reference.warp_perspective, "matrix", style=["slight", "strong", "shift"])
def warp_perspective(d: Draw, **options: str) -> Args:
    return _transform(d, 3, **options)
