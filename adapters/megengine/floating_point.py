import megengine.functional as F

from .. import bind

bind(sign=F.sign, isinf=F.isinf)
