"""Ways to write an upright box: "xyxy" (two corners), "xywh" (a corner and the size) and "cxcywh"."""

import numpy as np

from opconform.reference.base import Array, gradient_of

# How the start and the size along one axis follow from a format's two numbers for that axis.
_TO_START_AND_SIZE: dict[str, list[list[float]]] = dict(
    xyxy=[[1, 0], [-1, 1]], xywh=[[1, 0], [0, 1]], cxcywh=[[1, -0.5], [0, 1]]
)


def _conversion(boxes: Array, in_format: str, out_format: str) -> Array:
    """The matrix that multiplies a box from the right."""
    if boxes.shape[-1:] != (4,) or not {in_format, out_format} <= _TO_START_AND_SIZE.keys():
        raise ValueError(f"expected boxes of shape (..., 4), and formats among {list(_TO_START_AND_SIZE)}")
    along_axis = np.linalg.solve(_TO_START_AND_SIZE[out_format], _TO_START_AND_SIZE[in_format])
    return np.kron(along_axis.T, np.eye(2))


def box_convert(boxes: Array, *, in_format: str, out_format: str) -> Array:
    """The same boxes (..., 4) in another format. Coordinates are finite."""
    return boxes @ _conversion(boxes, in_format, out_format)


@gradient_of(box_convert)
def _(grad: Array, boxes: Array, *, in_format: str, out_format: str) -> Array:
    return np.moveaxis(grad[..., None, :] * _conversion(boxes, in_format, out_format), -1, 0)


def _sizes(boxes: Array, format: str) -> Array:
    if boxes.shape[-1:] != (4,) or format not in _TO_START_AND_SIZE:
        raise ValueError(f"expected boxes of shape (..., 4), and a format among {list(_TO_START_AND_SIZE)}")
    return boxes[..., 2:] - boxes[..., :2] if format == "xyxy" else boxes[..., 2:]


def box_area(boxes: Array, *, format: str = "xyxy") -> Array:
    """Width times height of boxes (..., 4). Half precision gives float32, since areas outgrow it."""
    return _sizes(boxes, format).prod(-1, dtype=boxes.dtype)


@gradient_of(box_area)
def _(grad: Array, boxes: Array, *, format: str = "xyxy") -> Array:
    by_size = grad[..., None] * _sizes(boxes, format)[..., ::-1]
    return np.concatenate([-by_size * (format == "xyxy"), by_size], -1)


def masks_to_boxes(masks: Array) -> Array:
    """x1, y1, x2, y2 in float32: the first and last column and row in which each mask (N, H, W) is nonzero.

    So the box of a single pixel has no area. A mask of zeros gets zeros.
    """
    boxes = np.zeros((len(masks), 4))
    for box, mask in zip(boxes, masks, strict=True):
        rows, columns = np.nonzero(mask)
        if rows.size:
            box[:] = columns.min(), rows.min(), columns.max(), rows.max()
    return boxes
