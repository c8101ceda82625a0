import torch.nn.functional as F

from .. import bind, overflows

bind(
    cosine_similarity=lambda x1, x2, axis, eps: F.cosine_similarity(x1, x2, axis, eps),
    normalize=lambda x, p, axis, eps: F.normalize(x, p, axis, eps),
)
overflows(
    "cosine_similarity", "normalize", source="PyTorch's note on numerical accuracy, under Extremal values"
)
