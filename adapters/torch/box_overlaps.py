import torchvision

from .. import bind

bind(
    generalized_box_iou=torchvision.ops.generalized_box_iou,
    distance_box_iou=torchvision.ops.distance_box_iou,
    complete_box_iou=torchvision.ops.complete_box_iou,
)
