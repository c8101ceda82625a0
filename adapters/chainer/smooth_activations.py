import chainer.functions as F

from .. import bind

bind(elu=F.elu, selu=F.selu)
