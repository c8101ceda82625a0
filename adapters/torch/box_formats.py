import inspect

import torchvision

from .. import bind, unsupported

bind(
    box_convert=lambda boxes, in_format, out_format: torchvision.ops.box_convert(
        boxes, in_format, out_format
    ),
    box_area=lambda boxes, format: (
        torchvision.ops.box_area(boxes) if format == "xyxy" else torchvision.ops.box_area(boxes, format)
    ),
    masks_to_boxes=torchvision.ops.masks_to_boxes,
)
if "fmt" not in inspect.signature(torchvision.ops.box_area).parameters:
    unsupported(
        "box_area",
        when=lambda boxes, format: format != "xyxy" or boxes.ndim != 2,
        reason="this version takes only a matrix of corners",
    )
