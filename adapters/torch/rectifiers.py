import torch.nn.functional as F

from .. import bind

bind(
    leaky_relu=F.leaky_relu,
    prelu=F.prelu,
    hardtanh=F.hardtanh,
    relu6=F.relu6,
    hardsigmoid=F.hardsigmoid,
    hardswish=F.hardswish,
    hardshrink=F.hardshrink,
    softshrink=F.softshrink,
    threshold=F.threshold,
    rrelu=F.rrelu,
)
