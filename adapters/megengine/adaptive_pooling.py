import megengine.functional as F

from .. import bind, follows, unsupported

bind(
    adaptive_avg_pool2d=lambda x, output_size: F.adaptive_avg_pool2d(x, output_size),
    adaptive_max_pool2d=lambda x, output_size: F.adaptive_max_pool2d(x, output_size),
)
follows(
    "adaptive_avg_pool2d",
    "adaptive_max_pool2d",
    bins="strided",
    source="the docstring of AdaptiveAvgPool2d derives one stride and one kernel size from the shapes",
)
unsupported(
    "adaptive_avg_pool2d",
    "adaptive_max_pool2d",
    when=lambda output_size, **_: isinstance(output_size, tuple) and None in output_size,
    reason="oshp takes a number for each axis",
)
