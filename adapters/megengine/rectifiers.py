import megengine.functional as F

from .. import bind

bind(
    leaky_relu=F.leaky_relu,
    # F.prelu broadcasts, so the weights are lined up with axis 1, as module.PReLU keeps them.
    prelu=lambda x, weight: F.prelu(
        x, weight.reshape(() if weight.size == 1 else (weight.size, *[1] * (x.ndim - 2)))
    ),
    relu6=F.relu6,
    hardsigmoid=F.hsigmoid,
    hardswish=F.hswish,
)
