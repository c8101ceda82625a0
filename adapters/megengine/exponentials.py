import megengine.functional as F

from .. import bind

bind(expm1=F.expm1, logaddexp=F.logaddexp)
