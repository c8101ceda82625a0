"""Non-maximum suppression of boxes given as rows of x1, y1, x2, y2."""

import numpy as np

from opconform.reference.base import Array, Index


def _iou(boxes: Array, others: Array) -> Array:
    """Of every pair. Boxes that share no area have an IoU of 0, even if both are empty."""
    a, b = boxes.T[:, :, None], others.T.copy()[:, None]
    width, height = np.maximum(np.minimum(a[2:], b[2:]) - np.maximum(a[:2], b[:2]), 0)
    shared, areas = width * height, [(x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in (a, b)]
    return shared / np.where(shared > 0, areas[0] + areas[1] - shared, 1)


def batched_nms(boxes: Array, scores: Array, idxs: Index, *, iou_threshold: float) -> Index:
    """`nms` in which a box suppresses only boxes of its own category, given by `idxs`."""
    if scores.ndim != 1 or boxes.shape != (len(scores), 4) or idxs.shape != scores.shape:
        raise ValueError("expected boxes of shape (K, 4), with one score and one category each")
    if not np.isfinite(boxes).all() or (boxes[:, 2:] < boxes[:, :2]).any() or np.isnan(scores).any():
        raise ValueError("a box is inverted or not finite, or a score is NaN")
    kept, left = [], np.argsort(-scores, kind="stable")
    while left.size:
        best, left = left[0], left[1:]
        kept.append(best)
        overlapping = _iou(boxes[best, None], boxes[left])[0] > iou_threshold
        left = left[~overlapping | (idxs[left] != idxs[best])]
    return np.array(kept, np.int64)


def nms(boxes: Array, scores: Array, *, iou_threshold: float) -> Index:
    """The indices of the boxes that greedy suppression keeps, by descending score.

    A box is dropped if its IoU with a kept box of higher score is above the threshold.
    An area is (x2 - x1) * (y2 - y1). Equal scores may be taken in any order.
    """
    return batched_nms(boxes, scores, np.zeros(scores.shape, np.int64), iou_threshold=iou_threshold)
