import torch

from .. import bind, overflows

bind(
    lgamma=torch.lgamma,
    digamma=torch.digamma,
    polygamma=lambda x, n: torch.polygamma(n, x),
    gammainc=torch.special.gammainc,
    gammaincc=torch.special.gammaincc,
)
overflows("lgamma", source="Numerical accuracy, Extremal values: intermediate results may overflow")
