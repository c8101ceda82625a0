import megengine.functional as F

from .. import bind

bind(
    sin=F.sin,
    cos=F.cos,
    tan=F.tan,
    asin=F.asin,
    acos=F.acos,
    atan=F.atan,
    atan2=F.atan2,
    sinh=F.sinh,
    cosh=F.cosh,
    asinh=F.asinh,
    acosh=F.acosh,
    atanh=F.atanh,
)
