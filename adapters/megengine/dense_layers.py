import megengine.functional as F

from .. import bind, unsupported

bind(embedding=lambda indices, weight, **_: F.nn.embedding(indices, weight))
unsupported(
    "embedding",
    when=lambda padding_idx, scale_grad_by_freq, **_: padding_idx is not None or scale_grad_by_freq,
    reason="F.embedding supports neither padding_idx nor scale_grad_by_freq",
)
