import torch
import torch.nn.functional as F

from .. import HALVES, bind, overflows, unsupported

bind(
    pairwise_distance=lambda x1, x2, p, eps, keepdims: F.pairwise_distance(x1, x2, p, eps, keepdims),
    dist=torch.dist,
    cdist=torch.cdist,
    pdist=F.pdist,
)
overflows(
    "pairwise_distance",
    "dist",
    "cdist",
    "pdist",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
unsupported("cdist", "pdist", dtypes=HALVES, reason="the CPU kernel takes only float32 and float64")
