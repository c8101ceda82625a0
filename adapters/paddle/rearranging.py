import paddle.nn.functional as F

from .. import bind, unsupported
from ._kernels import needs_kernels

# Indices are int32, as max pooling returns them. An output size is the whole shape of the result.
bind(
    pixel_shuffle=F.pixel_shuffle,
    pixel_unshuffle=F.pixel_unshuffle,
    channel_shuffle=F.channel_shuffle,
    fold=lambda x, output_size, kernel_size, dilation, padding, stride: F.fold(
        x,
        *(
            n if isinstance(n, int) else list(n)
            for n in (output_size, kernel_size, stride, padding, dilation)
        ),
    ),
    max_unpool1d=lambda x, indices, output_size, **geometry: F.max_unpool1d(
        x, indices.astype("int32"), output_size=output_size and [*x.shape[:2], *output_size], **geometry
    ),
    max_unpool2d=lambda x, indices, output_size, **geometry: F.max_unpool2d(
        x, indices.astype("int32"), output_size=output_size and [*x.shape[:2], *output_size], **geometry
    ),
    max_unpool3d=lambda x, indices, output_size, **geometry: F.max_unpool3d(
        x, indices.astype("int32"), output_size=output_size and [*x.shape[:2], *output_size], **geometry
    ),
)
needs_kernels(
    pixel_shuffle="pixel_shuffle",
    pixel_unshuffle="pixel_unshuffle",
    channel_shuffle="channel_shuffle",
    fold="fold",
    max_unpool1d="unpool",
    max_unpool2d="unpool",
    max_unpool3d="unpool3d",
)
unsupported(
    "pixel_shuffle",
    "pixel_unshuffle",
    "channel_shuffle",
    when=lambda x, **_: x.ndim != 4,
    reason="the input must have four axes",
)
