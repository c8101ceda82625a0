import chainer.functions as F

from .. import bind, follows, unsupported

# Except in roi_pooling_2d, a box is (y1, x1, y2, x2) and the image indices come apart.
bind(
    roi_pool=lambda x, boxes, output_size, spatial_scale: F.roi_pooling_2d(
        x, boxes, *((output_size,) * 2 if isinstance(output_size, int) else output_size), spatial_scale
    ),
    roi_max_pool=lambda x, boxes, output_size, spatial_scale: F.roi_max_pooling_2d(
        x, boxes[:, [2, 1, 4, 3]], F.cast(boxes[:, 0], "int32"), output_size, spatial_scale
    ),
    roi_average_pool=lambda x, boxes, output_size, spatial_scale: F.roi_average_pooling_2d(
        x, boxes[:, [2, 1, 4, 3]], F.cast(boxes[:, 0], "int32"), output_size, spatial_scale
    ),
    # Users get `aligned` by moving the boxes half a pixel of the map.
    roi_align=lambda x, boxes, output_size, spatial_scale, sampling_ratio, aligned: F.roi_average_align_2d(
        x,
        boxes[:, [2, 1, 4, 3]] - aligned * 0.5 / spatial_scale,
        F.cast(boxes[:, 0], "int32"),
        output_size,
        spatial_scale,
        sampling_ratio if sampling_ratio > 0 else None,
    ),
    roi_max_align=lambda x, boxes, output_size, spatial_scale, sampling_ratio: F.roi_max_align_2d(
        x,
        boxes[:, [2, 1, 4, 3]],
        F.cast(boxes[:, 0], "int32"),
        output_size,
        spatial_scale,
        sampling_ratio if sampling_ratio > 0 else None,
    ),
)
follows("roi_pool", halves="even", source="ROIPooling2D.forward_cpu rounds corners with Python's round")
follows(
    "roi_max_pool",
    empty_bin="lowest",
    source="ROIMaxPooling2D.forward_cpu fills the result with -inf, and skips an empty bin",
)
follows(
    "roi_align",
    minimum_size="always",
    source="ROIAverageAlign2D has no `aligned`, and limits the size of every box below by 1",
)
unsupported("roi_align", dtypes=["float16", "float64"], reason="roi_average_align_2d checks for float32")
follows(
    "roi_max_align",
    empty_bin="lowest",
    source="ROIMaxAlign2D.forward_cpu starts each bin at -inf, and skips a sample off the map",
)
unsupported("roi_max_align", dtypes=["float16", "float64"], reason="roi_max_align_2d checks for float32")
