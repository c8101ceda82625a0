"""What the variants of the IoU and their losses share: boxes, kinks, and the size of what is rounded."""

import numpy as np

from opconform.cases.boxes import _boxes, _image, _with_area
from opconform.cases.kit import Draw
from opconform.reference._box_geometry import shared_sizes
from opconform.reference._box_penalties import diagonal_angle, hull
from opconform.reference.base import Array


def proper_boxes(d: Draw, style: str, count: int) -> Array:
    return _with_area(d, _boxes(d, style, count, _image(d)))


def kinks(a: Array, b: Array) -> Array:
    """The coordinates of edges that coincide, or along which two boxes touch."""
    sides = shared_sizes(a, b, 0)
    return (a == b) | (np.tile(sides == 0, 2) & (sides >= 0).all(-1, keepdims=True))


def value_terms(a: Array, b: Array, *, centres: bool) -> Array:
    """Each share is at most 1, but a centre is rounded to an ulp of its coordinates."""
    reach = (np.abs(a) + np.abs(b)).max(-1)
    return 1 + centres * reach / np.hypot.reduce(hull(a, b)[0], -1) / 4


def further_slope_terms(a: Array, b: Array, *, centres: bool, angles: bool) -> Array:
    """For `a`. The gap between centres, and that between angles, are differences of rounded numbers."""
    reach = (np.abs(a) + np.abs(b)).max(-1, keepdims=True)
    by_centres = centres * reach / (hull(a, b)[0] ** 2).sum(-1, keepdims=True) / 2
    return by_centres + angles * np.abs(diagonal_angle(a)[1])
