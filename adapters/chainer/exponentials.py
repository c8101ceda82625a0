import chainer.functions as F

from .. import bind
from ._checks import floats_only

bind(expm1=F.expm1, log2=F.log2, log10=F.log10, rsqrt=F.rsqrt)
floats_only("expm1", "log2", "log10", "rsqrt")
