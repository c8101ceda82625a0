import megengine.functional as F

from .. import bind, unsupported

bind(
    svd=lambda x, full_matrices: F.svd(x, full_matrices),
    svdvals=lambda x: F.svd(x, compute_uv=False)[1],
)
unsupported(
    "svd",
    when=lambda x, full_matrices: full_matrices,
    reason="F.svd documents that the CPU has no full_matrices",
)
