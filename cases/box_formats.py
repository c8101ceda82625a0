"""Ways to write an upright box."""

from typing import Any

import numpy as np

from opconform.cases._model_losses import Rounded
from opconform.cases.kit import EXTREME, FLOATS, HALVES, NON_FINITE, Args, Draw, Exact, Ulps, op
from opconform.reference import box_formats as reference
from opconform.reference.base import Array

_FORMATS = list(reference._TO_START_AND_SIZE)
_FINITE = (*NON_FINITE, *EXTREME)


def _are_finite(boxes: Array, **_: Any) -> bool:
    return bool(np.isfinite(boxes).all())


def _boxes(d: Draw) -> Array:
    return d.array((*d.shape(max_rank=5), 4))


def _along_each_axis(numbers: Array) -> Array:
    """A conversion may go by way of the corners, which mixes a box's two numbers for an axis."""
    return np.abs(numbers) + np.abs(np.roll(numbers, 2, -1))


@op(
    reference.box_convert,
    Rounded(2, magnitude=lambda boxes, **_: _along_each_axis(boxes)),
    gradient_accuracy=Rounded(2, magnitude=lambda grad, **_: _along_each_axis(grad)),
    options=dict(in_format=_FORMATS, out_format=_FORMATS),
    without=_FINITE,
    valid=_are_finite,
    domain="finite boxes",
    rejects={"the format is unknown": lambda **_: dict(out_format="yxyx")},
)
def box_convert(d: Draw, **formats: str) -> Args:
    return dict(boxes=_boxes(d), **formats)


@op(
    reference.box_area,
    Ulps(2),
    dtypes=(*FLOATS, "int32", "int64"),
    options=dict(format=_FORMATS),
    without=_FINITE,
    valid=_are_finite,
    domain="finite boxes",
    result_dtype=lambda dtype, **_: "float32" if dtype in HALVES else None,
    rejects={"the format is unknown": lambda **_: dict(format="yxyx")},
)
def box_area(d: Draw, format: str) -> Args:
    return dict(boxes=_boxes(d), format=format)


@op(
    reference.masks_to_boxes,
    Exact(),
    dtypes=("bool", "uint8", "int64", "float32"),
    options=dict(region=["rectangle", "specks", "anywhere"]),
    valid=lambda masks: min(masks.shape[1:]) > 0,
    domain="masks with at least one pixel",
    result_dtype=lambda dtype, **_: "float32",
    rejects={"the masks have no batch axis": lambda masks: dict(masks=masks[0]) if masks.size else None},
)
def masks_to_boxes(d: Draw, region: str) -> Args:
    count, *image = d.dims(3, least=[0, 2, 2] if region == "rectangle" else [0, 1, 1])
    values = d.array((count, *image))
    kept = d.rng.random(values.shape) < (2 / np.prod(image) if region == "specks" else 1)
    if region == "rectangle":
        for positions in np.indices(image):
            first, last = np.sort(d.rng.integers(positions.max() + 1, size=(2, count, 1, 1)), 0)
            kept &= (first <= positions) & (positions <= last)
    return dict(masks=np.where(kept, values, d.cast(0)))
