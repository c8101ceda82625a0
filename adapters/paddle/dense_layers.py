import paddle.nn.functional as F

from .. import bind, follows, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    embedding=lambda indices, weight, padding_idx, scale_grad_by_freq: (
        F.embedding(indices, weight, padding_idx, scale_grad_by_freq=True)
        if scale_grad_by_freq
        else F.embedding(indices, weight, padding_idx)
    ),
    bilinear=lambda x1, x2, weight, bias: F.bilinear(
        x1, x2, weight, None if bias is None else bias.unsqueeze(0)
    ),
)
needs_kernels(embedding="embedding", bilinear="bilinear")
follows(
    "embedding", padding="zeros", source="F.embedding's docstring: it will pad all-zero data at padding_idx"
)
unsupported("bilinear", when=lambda x1, **_: x1.ndim != 2, reason="F.bilinear takes matrices")
if VERSION < (3, 1):
    unsupported(
        "embedding",
        when=lambda scale_grad_by_freq, **_: scale_grad_by_freq,
        reason="F.embedding has no scale_grad_by_freq",
    )
