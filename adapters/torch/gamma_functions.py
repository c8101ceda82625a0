import torch

from .. import bind

bind(
    lgamma=torch.lgamma,
    digamma=torch.digamma,
    polygamma=lambda x, n: torch.polygamma(n, x),
    gammainc=torch.special.gammainc,
    gammaincc=torch.special.gammaincc,
)
