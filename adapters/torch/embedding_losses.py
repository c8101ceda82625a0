import torch.nn.functional as F

from .. import bind, overflows

bind(
    hinge_embedding_loss=F.hinge_embedding_loss,
    cosine_embedding_loss=F.cosine_embedding_loss,
    triplet_margin_loss=F.triplet_margin_loss,
)
overflows(
    "hinge_embedding_loss",
    "cosine_embedding_loss",
    "triplet_margin_loss",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
