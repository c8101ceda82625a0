import paddle.nn.functional as F

from .. import bind, follows
from ._kernels import needs_kernels

bind(
    hinge_embedding_loss=F.hinge_embedding_loss,
    npair_loss=F.npair_loss,
    # A single pair takes a label of shape (1,).
    cosine_embedding_loss=lambda x1, x2, target, margin, reduction: F.cosine_embedding_loss(
        x1, x2, target.reshape([target.size]), margin, reduction
    ).reshape(target.shape if reduction == "none" else []),
    triplet_margin_loss=lambda anchor, positive, negative, margin, p, eps, swap, reduction: (
        F.triplet_margin_loss(anchor, positive, negative, margin, p, eps, swap, reduction)
    ),
)
needs_kernels(
    hinge_embedding_loss="relu where",
    cosine_embedding_loss="square clip",
    triplet_margin_loss="subtract p_norm",
)
follows(
    "cosine_embedding_loss",
    guard="tenfold",
    source="the source of F.cosine_embedding_loss, which adds 10e-12",
)
