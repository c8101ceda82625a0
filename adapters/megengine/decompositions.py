import megengine.functional as F

from .. import bind

bind(
    svd=lambda x, full_matrices: F.svd(x, full_matrices),
    svdvals=lambda x: F.svd(x, compute_uv=False)[1],
)
