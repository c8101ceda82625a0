"""Pooling of regions of interest."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases import _roi_rounding as rounding
from opconform.cases._boxes import STYLES, whole_pixel
from opconform.cases.kit import Accumulating, Args, Draw, Exact, Op, op
from opconform.cases.kit.accuracy import Accuracy
from opconform.cases.kit.rejections import Rejections
from opconform.reference import roi as reference
from opconform.reference.base import Array

_LONGEST_SWEPT = 64
_INEXACT_SCALE = 0.37


def _every_size(d: Draw, axis: int) -> tuple[Array, Array]:
    """A map that is long on one axis, and one box of each length along it."""
    sides = [d.integer(1, 3)] * 2
    sides[axis] = _LONGEST_SWEPT + 4
    corners = whole_pixel(d.rng, _LONGEST_SWEPT + 1, *sides)
    corners[:, 1 - axis] = d.rng.integers(3, size=len(corners))
    corners[:, 3 - axis] = corners[:, 1 - axis] + np.arange(len(corners))
    # One channel rises and the other falls, so that each edge of each bin decides a maximum.
    rising = np.sort(d.array((1, 1, *sides)).astype(float), axis + 2)
    return d.cast(np.concatenate([rising, np.flip(rising, axis + 2)], 1)), corners


def _regions(d: Draw, style: str, bins: int, spatial_scale: float, **keywords: Any) -> Args:
    output_size = d.permutation([bins, d.integer(1, 3)])
    if style == "every size":
        x, corners = _every_size(d, output_size.index(bins))
    else:
        images, channels, count = d.dims(3, least=[1, 1, 0], most=[3, 37, 70])
        longest = 12 if max(channels, count) < 8 else 5
        height, width = (1 + (d.integer(0, longest - 1) + 4) % longest for _ in range(2))
        x, corners = d.array((images, channels, height, width)), STYLES[style](d.rng, count, height, width)
    owners, corners = d.indices((len(corners),), len(x)), corners / spatial_scale
    if spatial_scale == _INEXACT_SCALE:
        corners = np.rint(corners)  # or many would scale back to within rounding of a half
    return dict(
        x=x,
        boxes=d.cast(np.column_stack([np.sort(owners) if d.integer(0, 4) < 4 else owners, corners])),
        output_size=bins if style != "every size" and bins < 4 and d.boolean() else output_size,
        spatial_scale=spatial_scale,
        **keywords,
    )


def _sizes(boxes: Array, spatial_scale: float) -> Array:
    return (boxes[:, 3:] - boxes[:, 1:3]) * spatial_scale


_BOX_TRIGGERS = {
    "a box is inverted": lambda boxes, spatial_scale, **_: (_sizes(boxes, spatial_scale) < 0).any(),
    "a box has no area": lambda boxes, spatial_scale, **_: (_sizes(boxes, spatial_scale) == 0).any(),
    "a box is under a pixel in size": lambda boxes, spatial_scale, **_: (
        _sizes(boxes, spatial_scale) < 1
    ).any(),
}
_REJECTS: Rejections = {
    "the boxes lack a column": lambda boxes, **_: dict(boxes=boxes[:, :4].copy()) if len(boxes) else None,
    "the map has three axes": lambda x, **_: dict(x=x[:, 0].copy()),
}
_OPTIONS: dict[str, Any] = dict(
    style=[*(name for name in STYLES if name != "clustered"), "every size"],
    bins=range(1, 8),
    spatial_scale=[1.0, 0.5, 0.0625, _INEXACT_SCALE],
)


def _pooling(function: Callable[..., Array], accuracy: Accuracy, **fields: Any) -> Op:
    return op(
        function,
        accuracy,
        options=_OPTIONS,
        undefined=rounding.corner_near_half,
        rejects=_REJECTS,
        undefined_gradient=rounding.images_behind(rounding.corner_near_half),
        triggers=_BOX_TRIGGERS
        | {
            "rounding moves a bin's edge off a pixel boundary": rounding.has_misplaced_edge,
            "a bin's size is not a binary fraction": rounding.has_inexact_edge,
            "a box reaches off the map": rounding.reaches_off_map,
        },
        **fields,
    )(_regions)


def _all_bins(boxes: Array, output_size: Any, **_: Any) -> int:
    return len(boxes) * int(np.broadcast_to(output_size, 2).prod())


def _largest_bin(x: Array, **_: Any) -> int:
    return x.shape[2] * x.shape[3]


roi_pool = _pooling(reference.roi_pool, Exact(signed_zero=False))
roi_max_pool = _pooling(reference.roi_max_pool, Exact(signed_zero=False))
roi_average_pool = _pooling(
    reference.roi_average_pool,
    Accumulating(terms=_largest_bin),
    gradient_accuracy=Accumulating(terms=_all_bins),
)
roi_align = op(
    reference.roi_align,
    Accumulating(terms=lambda **_: 4, magnitude=rounding.sampled_magnitude),
    gradient_accuracy=Accumulating(terms=lambda **_: 4, magnitude=rounding.sampled_gradient_magnitude),
    options=dict(_OPTIONS, sampling_ratio=[-1, 2, 1, 0, 3], aligned=[False, True]),
    undefined=rounding.open_samples,
    undefined_gradient=rounding.images_behind(rounding.open_samples),
    triggers=_BOX_TRIGGERS
    | {
        "rounding to float16 can add or drop a sample": lambda **args: rounding.open_samples(
            **args, close=2**-9
        )
    },
    rejects=_REJECTS,
)(_regions)
roi_max_align = op(
    reference.roi_max_align,
    Accumulating(terms=lambda **_: 4, magnitude=rounding.largest_sample_magnitude),
    gradient_accuracy=Accumulating(terms=lambda **_: 4, magnitude=rounding.largest_sample_gradient_magnitude),
    options=dict(_OPTIONS, bins=[1, 2, 3, 7], sampling_ratio=[-1, 2, 1, 3]),
    undefined=lambda **args: rounding.open_samples(**args, aligned=False),
    undefined_gradient=rounding.images_behind(rounding.open_winners),
    triggers=_BOX_TRIGGERS,
    rejects=_REJECTS,
)(_regions)
