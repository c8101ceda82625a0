import paddle.nn.functional as F

from .. import bind, follows, unsupported
from ._kernels import needs_kernels

bind(
    cosine_similarity=F.cosine_similarity,
    normalize=lambda x, p, axis, eps: F.normalize(x, p, axis, eps),
)
needs_kernels(cosine_similarity="multiply clip sqrt", normalize="p_norm divide")
follows(
    "cosine_similarity",
    guard="product",
    source="the source of F.cosine_similarity, which clips the product of the squared norms at eps * eps",
)
unsupported(
    "cosine_similarity",
    when=lambda x1, x2, **_: x1.ndim != x2.ndim,
    reason="`axis` indexes each operand's own shape, so their ranks must agree",
)
unsupported("normalize", when=lambda axis, **_: isinstance(axis, tuple), reason="F.normalize takes one axis")
