import megengine.functional as F

from .. import bind

bind(
    logsumexp=lambda x, axis, keepdims: F.logsumexp(
        x, tuple(range(x.ndim)) if axis is None else axis, keepdims
    )
)
