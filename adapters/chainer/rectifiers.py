import chainer.functions as F

from .. import bind
from ._checks import floats_only

bind(
    leaky_relu=lambda x, negative_slope: F.leaky_relu(x, negative_slope),
    relu6=F.relu6,
    maxout=lambda x, size, axis: F.maxout(x, size, axis % x.ndim),
)
floats_only("relu6")
