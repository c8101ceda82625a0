import torch.nn.functional as F

from .. import bind

bind(
    conv1d=F.conv1d,
    conv2d=F.conv2d,
    conv3d=F.conv3d,
    conv_transpose1d=F.conv_transpose1d,
    conv_transpose2d=F.conv_transpose2d,
    conv_transpose3d=F.conv_transpose3d,
)
