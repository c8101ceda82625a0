"""The right gradients of a pooling that takes maxima."""

import math
from typing import Any

import numpy as np

from opconform.cases.kit.dtypes import FORMAT
from opconform.reference._convolution_windows import overlap_add, windows
from opconform.reference.base import Array

BELOW_FLOAT32: dict[str, Any] = {
    "a pixel is below the range of float32": lambda x, **_: dict(x=x < -FORMAT["float32"].max),
}


def is_subgradient(actual: Array, grad: Array, eps: float, x: Array, taps: list[Array]) -> Array:
    """Each window may share its cotangent among its largest pixels in any proportion.

    So each pixel's gradient lies in a range, and equal pixels of one plane get a fixed total.
    """
    patches = windows(x, taps, -np.inf)
    maxima = patches.max(2, keepdims=True)
    largest = patches == maxima
    ties = largest.sum(2, keepdims=True)
    offered = grad[:, :, None] * largest
    low = overlap_add(np.where(ties > 1, np.minimum(offered, 0), offered), taps, x.shape[2:])
    high = overlap_add(np.where(ties > 1, np.maximum(offered, 0), offered), taps, x.shape[2:])
    rounding = 4 * eps * overlap_add(np.abs(offered), taps, x.shape[2:])
    # A window without a finite maximum may send anything to its pixels.
    shares = np.where(np.isfinite(maxima), offered / np.maximum(ties, 1), np.nan)
    surplus = actual - overlap_add(shares, taps, x.shape[2:])
    planes = np.arange(x.size) // math.prod(x.shape[2:])
    values = np.unique(x.ravel(), return_inverse=True)[1]
    equals = np.unique(planes * x.size + values, return_inverse=True)[1]
    total, allowed = (np.bincount(equals, part.ravel().astype(float)) for part in (surplus, rounding))
    balanced = ~(np.abs(total) > allowed)[equals].reshape(x.shape)
    return balanced & (actual >= low - rounding) & (actual <= high + rounding)


def has_tie(x: Array, taps: list[Array]) -> Any:
    if x.dtype.kind != "f":
        return False
    patches = windows(x, taps, -np.inf)
    return (patches == patches.max(2, keepdims=True)).sum(2) > 1
