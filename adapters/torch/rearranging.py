import torch.nn.functional as F

from .. import INTEGERS, bind, overflows, unsupported

bind(
    pixel_shuffle=F.pixel_shuffle,
    pixel_unshuffle=F.pixel_unshuffle,
    channel_shuffle=F.channel_shuffle,
    fold=F.fold,
    max_unpool1d=F.max_unpool1d,
    max_unpool2d=F.max_unpool2d,
    max_unpool3d=F.max_unpool3d,
)
unsupported(
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
    dtypes=INTEGERS,
    reason="unpooling has only floating-point kernels",
)
overflows("fold", source="PyTorch's note on numerical accuracy, under Extremal values")
