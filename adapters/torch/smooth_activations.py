import torch.nn.functional as F

from .. import bind

bind(
    gelu=F.gelu,
    silu=F.silu,
    mish=F.mish,
    elu=F.elu,
    selu=F.selu,
    celu=F.celu,
    tanhshrink=F.tanhshrink,
    softsign=F.softsign,
    log_sigmoid=F.logsigmoid,
    glu=lambda x, axis: F.glu(x, axis),
    softmin=lambda x, axis: F.softmin(x, axis),
)
