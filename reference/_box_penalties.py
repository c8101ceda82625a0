"""The IoU of two boxes, and the penalties that its variants subtract.

Each function takes boxes that broadcast, and returns a value and the terms of its slopes for the first box.
"""

from collections.abc import Callable

import numpy as np

from opconform.reference import _box_geometry as geometry
from opconform.reference.base import Array

Sloped = tuple[Array, list[Array]]
Variant = Callable[[Array, Array, float, float], Sloped]
"""`variant(a, b, eps, union_eps)`: the first is added to the penalties' divisors, the second to the IoU's."""


def check_proper(*arrays: Array) -> None:
    geometry.check_rows(*arrays)
    if any((geometry.sizes(boxes, 0) <= 0).any() for boxes in arrays):
        raise ValueError("a box is empty or inverted")


def _union(a: Array, b: Array) -> Sloped:
    union = geometry.areas(a, 0) + geometry.areas(b, 0) - geometry.shared_areas(a, b, 0)
    return union[..., None], [geometry.area_slopes(a, 0), -geometry.shared_area_slopes(a, b, 0)]


def _quotient(top: Sloped, bottom: Sloped, eps: float) -> Sloped:
    divisor = bottom[0] + eps
    value = top[0] / divisor
    return value, [term / divisor for term in top[1]] + [-value * term / divisor for term in bottom[1]]


def hull(a: Array, b: Array) -> tuple[Array, Array]:
    """The size of the smallest box around both, and how fast each edge of `a` widens it."""
    outwards = np.array([-1, -1, 1, 1])
    sizes = np.maximum(a[..., 2:], b[..., 2:]) - np.minimum(a[..., :2], b[..., :2])
    return sizes, (outwards + np.sign(a - b)) / 2


def iou(a: Array, b: Array, eps: float) -> Sloped:
    shared = geometry.shared_areas(a, b, 0)[..., None], [geometry.shared_area_slopes(a, b, 0)]
    return _quotient(shared, _union(a, b), eps)


def uncovered_share(a: Array, b: Array, eps: float) -> Sloped:
    """Of the hull."""
    (sizes, widening), (union, union_slopes) = hull(a, b), _union(a, b)
    area, slopes = sizes.prod(-1, keepdims=True), widening * np.tile(sizes[..., ::-1], 2)
    return _quotient((area - union, [slopes, *(-term for term in union_slopes)]), (area, [slopes]), eps)


def centre_gap(a: Array, b: Array, eps: float) -> Sloped:
    """The squared distance between the centres, over the hull's squared diagonal."""
    (sizes, widening), gap = hull(a, b), ((a - b)[..., :2] + (a - b)[..., 2:]) / 2
    diagonal = (sizes**2).sum(-1, keepdims=True), [2 * widening * np.tile(sizes, 2)]
    return _quotient(((gap**2).sum(-1, keepdims=True), [np.tile(gap, 2)]), diagonal, eps)


def diagonal_angle(boxes: Array) -> tuple[Array, Array]:
    """atan(width / height) in right angles, and its slopes."""
    width, height = np.split(geometry.sizes(boxes, 0), 2, -1)
    right_angle = 2 * np.arctan(boxes.dtype.type(1))
    slopes = np.concatenate([-height, width, height, -width], -1) / (width**2 + height**2)
    return np.arctan2(width, height) / right_angle, slopes / right_angle


def shape_gap(a: Array, b: Array, overlap: Array, eps: float) -> Sloped:
    """alpha v, where v is the squared difference of those angles. alpha counts as a constant."""
    angle, slopes = diagonal_angle(a)
    turn = angle - diagonal_angle(b)[0]
    alpha = turn**2 / (1 - overlap + turn**2 + eps)
    return alpha * turn**2, [2 * alpha * turn * slopes]


def _less(first: Sloped, *penalties: Sloped) -> Sloped:
    value = first[0] - sum(penalty for penalty, _ in penalties)
    return value, first[1] + [-term for _, terms in penalties for term in terms]


def generalized(a: Array, b: Array, eps: float, union_eps: float) -> Sloped:
    return _less(iou(a, b, union_eps), uncovered_share(a, b, eps))


def distance(a: Array, b: Array, eps: float, union_eps: float) -> Sloped:
    return _less(iou(a, b, union_eps), centre_gap(a, b, eps))


def complete(a: Array, b: Array, eps: float, union_eps: float) -> Sloped:
    overlap = iou(a, b, union_eps)
    return _less(overlap, centre_gap(a, b, eps), shape_gap(a, b, overlap[0], eps))
