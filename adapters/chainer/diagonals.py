import chainer.functions as F

from .. import bind

bind(diagonal=F.diagonal)
