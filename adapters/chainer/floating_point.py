import chainer.functions as F

from .. import bind

bind(sign=F.sign, trunc=F.fix)
