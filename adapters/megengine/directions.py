import megengine.functional as F

from .. import bind

bind(normalize=lambda x, p, axis, eps: F.normalize(x, p, axis, eps))
