import megengine.functional as F

from .. import bind

bind(diag=lambda x, k: F.diag(x, k))
