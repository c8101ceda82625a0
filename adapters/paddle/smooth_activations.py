import paddle.nn.functional as F

from .. import bind
from ._kernels import needs_kernels

bind(
    gelu=lambda x, approximate: F.gelu(x, {"none": False, "tanh": True}.get(approximate, approximate)),
    silu=F.silu,
    mish=F.mish,
    elu=F.elu,
    selu=F.selu,
    celu=F.celu,
    tanhshrink=F.tanhshrink,
    softsign=F.softsign,
    log_sigmoid=F.log_sigmoid,
    glu=F.glu,
)
needs_kernels(
    gelu="gelu",
    silu="silu",
    mish="mish",
    elu="elu",
    selu="selu",
    celu="celu",
    tanhshrink="tanh_shrink",
    softsign="softsign",
    log_sigmoid="logsigmoid",
    glu="sigmoid multiply",
)
