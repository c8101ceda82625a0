import paddle.nn.functional as F

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    leaky_relu=F.leaky_relu,
    prelu=F.prelu,
    hardtanh=lambda x, min_val, max_val: F.hardtanh(x, min_val, max_val),
    relu6=F.relu6,
    rrelu=lambda x, lower, upper: F.rrelu(x, lower, upper, training=False),
    maxout=lambda x, size, axis: F.maxout(x, size, axis),
    hardsigmoid=lambda x: F.hardsigmoid(x, slope=1 / 6),  # the default slope is 0.1666667
    hardswish=F.hardswish,
    hardshrink=lambda x, lambd: F.hardshrink(x, lambd),
    softshrink=lambda x, lambd: F.softshrink(x, lambd),
    threshold=lambda x, threshold, value: (
        F.thresholded_relu(x, threshold, value) if value else F.thresholded_relu(x, threshold)
    ),
)
needs_kernels(
    leaky_relu="leaky_relu",
    prelu="prelu",
    hardtanh="hardtanh",
    relu6="relu6",
    rrelu="rrelu",
    maxout="maxout",
    hardsigmoid="hardsigmoid|hard_sigmoid",
    hardswish="hardswish",
    hardshrink="hard_shrink|hardshrink",
    softshrink="softshrink",
    threshold="thresholded_relu",
)
if VERSION < (3, 0):
    unsupported("threshold", when=lambda value, **_: value != 0, reason="thresholded_relu has no `value`")
