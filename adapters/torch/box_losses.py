import torchvision

from .. import bind

bind(
    generalized_box_iou_loss=torchvision.ops.generalized_box_iou_loss,
    distance_box_iou_loss=torchvision.ops.distance_box_iou_loss,
    complete_box_iou_loss=torchvision.ops.complete_box_iou_loss,
)
