import torch.nn.functional as F

from .. import bind, overflows

bind(kl_div=F.kl_div, poisson_nll_loss=F.poisson_nll_loss, gaussian_nll_loss=F.gaussian_nll_loss)
overflows(
    "kl_div",
    "poisson_nll_loss",
    "gaussian_nll_loss",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
