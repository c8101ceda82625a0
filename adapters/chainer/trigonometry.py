import chainer.functions as F

from .. import bind
from ._checks import floats_only

bind(
    sin=F.sin,
    cos=F.cos,
    tan=F.tan,
    asin=F.arcsin,
    acos=F.arccos,
    atan=F.arctan,
    sinh=F.sinh,
    cosh=F.cosh,
    atanh=F.arctanh,
)
floats_only("sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "atanh")
