import math
from collections.abc import Sequence

import numpy as np

from . import Primitives, Tensor, composed

_BLOCK = 256


def _highest(xp: Primitives, scores: Tensor, count: int) -> tuple[Tensor, Tensor]:
    return xp.topk(scores, k=min(count, scores.shape[-1]), axis=scores.ndim - 1)


def _filled(xp: Primitives, shape: tuple[int, ...], value: float, dtype: str) -> Tensor:
    return xp.constant(np.full(shape, value), dtype)


def _centres(boxes: Tensor) -> Tensor:
    return (boxes[:, :2] + boxes[:, 2:]) * 0.5


@composed
def match_anchors(
    xp: Primitives,
    iou: Tensor,
    *,
    high_threshold: float,
    low_threshold: float,
    allow_low_quality_matches: bool,
) -> Tensor:
    if 0 in iou.shape:
        return _filled(xp, iou.shape[1:], -1, xp.index_dtype)
    best = xp.max(iou, axis=0)
    positive = best >= high_threshold
    if allow_low_quality_matches:
        positive = positive | (xp.max(iou - xp.max(iou, axis=1, keepdims=True), axis=0) >= 0)
    return xp.where(positive, xp.argmax(iou, axis=0), xp.astype(best < low_threshold, xp.index_dtype) - 2)


def _encoded(xp: Primitives, origins: Tensor, boxes: Tensor, weights: tuple[float, ...]) -> Tensor:
    """In blocks, since Paddle encodes every box against every origin."""
    if (count := origins.shape[0]) <= _BLOCK:
        return xp.box_encode(origins, boxes, weights=weights)
    blocks = (slice(first, min(first + _BLOCK, count)) for first in range(0, count, _BLOCK))
    return xp.concat([xp.box_encode(origins[block], boxes[block], weights=weights) for block in blocks])


@composed
def assign_roi_targets(
    xp: Primitives,
    rois: Tensor,
    gt_boxes: Tensor,
    gt_labels: Tensor,
    *,
    top_k: int,
    threshold: float,
    weights: tuple[float, ...],
) -> tuple[Tensor, Tensor]:
    places = (rois.shape[0], top_k)
    if not (rois.shape[0] and gt_boxes.shape[0]):
        return _filled(xp, places, 0, xp.index_dtype), _filled(xp, (*places, 4), 0, rois.dtype)
    overlaps = xp.box_iou_ioa(rois, gt_boxes, gt_labels)
    if (missing := top_k - gt_boxes.shape[0]) > 0:
        overlaps = [xp.pad(each, (0, missing)) for each in overlaps]
    (iou, best), (ioa, _) = (_highest(xp, each, top_k) for each in overlaps)
    found = iou >= threshold
    assigned = xp.reshape(best * xp.astype(found, best.dtype), (-1,))
    labels = xp.reshape(xp.take(gt_labels, assigned), places)
    origins = xp.reshape(xp.stack([rois] * top_k, axis=1), (-1, 4))
    deltas = xp.reshape(_encoded(xp, origins, xp.take(gt_boxes, assigned), weights), (*places, 4))
    return (
        xp.where(found, labels, -xp.astype(ioa >= threshold, labels.dtype)),
        deltas * xp.expand_dims(xp.astype(found, deltas.dtype), 2),
    )


@composed
def atss_assign(
    xp: Primitives,
    anchors: Tensor,
    gt_boxes: Tensor,
    *,
    level_sizes: Sequence[int],
    top_k: int,
    correction: int,
) -> Tensor:
    if not gt_boxes.shape[0]:
        return _filled(xp, anchors.shape[:1], -1, xp.index_dtype)
    iou, points = xp.box_iou(gt_boxes, anchors), _centres(anchors)
    gaps = xp.expand_dims(_centres(gt_boxes), 1) - points
    levels = xp.split(-xp.sum(gaps * gaps, axis=2), level_sizes, axis=1)
    nearest = [_highest(xp, level, top_k)[1] + sum(level_sizes[:i]) for i, level in enumerate(levels)]
    candidates = xp.concat(nearest, axis=1)
    overlaps = xp.take_along_axis(iou, candidates, axis=1)
    excess = overlaps - xp.mean(overlaps, axis=1, keepdims=True)
    deviation = xp.sqrt(xp.sum(excess * excess, axis=1, keepdims=True) / max(excess.shape[1] - correction, 1))
    claims = xp.scatter(
        xp.zeros_like(iou), candidates, overlaps * xp.astype(excess >= deviation, iou.dtype), axis=1
    )
    inside = xp.min(xp.point_encode(points, xp.expand_dims(gt_boxes, 1)), axis=2) > 0
    claims = claims * xp.astype(inside, iou.dtype)
    return (xp.argmax(claims, axis=0) + 1) * xp.astype(xp.max(claims, axis=0) > 0, xp.index_dtype) - 1


@composed
def centerness_targets(xp: Primitives, points: Tensor, boxes: Tensor) -> Tensor:
    distances = xp.point_encode(points, boxes)
    if 0 in distances.shape:
        return _filled(xp, distances.shape[:-1], 0, points.dtype)
    before, after = distances[..., :2], distances[..., 2:]
    near = xp.minimum(before, after)
    ratios = xp.relu(near) / xp.where(near > 0, xp.maximum(before, after), xp.ones_like(near))
    return xp.sqrt(ratios[..., 0] * ratios[..., 1])


@composed
def top_rpn_proposals(
    xp: Primitives,
    anchors: Tensor,
    deltas: Tensor,
    scores: Tensor,
    *,
    size: tuple[int, int],
    pre_nms_top_n: int,
    post_nms_top_n: int,
    nms_threshold: float,
    min_size: float,
) -> tuple[Tensor, Tensor]:
    if not scores.shape[0]:
        return anchors, scores
    scores, best = _highest(xp, scores, pre_nms_top_n)
    boxes = xp.box_decode(xp.take(anchors, best), xp.take(deltas, best), max_log_ratio=math.log(1000 / 16))
    boxes = xp.clip_boxes(boxes, size=size)
    large = xp.filter_boxes(boxes, min_size=min_size)
    if not large.shape[0]:
        return boxes[:0], scores[:0]
    boxes, scores = xp.take(boxes, large), xp.take(scores, large)
    kept = xp.nms(boxes, scores, iou_threshold=nms_threshold)[:post_nms_top_n]
    return xp.take(boxes, kept), xp.take(scores, kept)


@composed
def collect_fpn_proposals(
    xp: Primitives, boxes: Sequence[Tensor], scores: Sequence[Tensor], *, post_nms_top_n: int
) -> tuple[Tensor, Tensor]:
    if not any(level.shape[0] for level in scores):
        return boxes[0], scores[0]
    highest, best = _highest(xp, xp.concat(scores), post_nms_top_n)
    return xp.take(xp.concat(boxes), best), highest


@composed
def uncertain_points(xp: Primitives, logits: Tensor, *, num_points: int) -> tuple[Tensor, Tensor]:
    batch, classes, height, width = logits.shape
    flat = xp.reshape(logits, (batch, classes, height * width))
    if classes == 1:
        uncertainty = -abs(flat[:, 0])
    else:
        best = xp.topk(flat, k=2, axis=1)[0]
        uncertainty = best[:, 1] - best[:, 0]
    indices = _highest(xp, uncertainty, num_points)[1]
    rows = xp.floor_divide(indices, width)
    pixels = xp.astype(xp.stack([indices - rows * width, rows], axis=2), logits.dtype)
    return indices, (pixels + 0.5) / xp.constant([width, height], logits.dtype)
