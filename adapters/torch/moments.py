import torch

from .. import bind, overflows

bind(
    nansum=lambda x, axis, keepdims: torch.nansum(x, axis, keepdims),
    nanmean=lambda x, axis, keepdims: torch.nanmean(x, axis, keepdims),
    cov=lambda x, fweights, aweights, correction: torch.cov(
        x, correction=correction, fweights=fweights, aweights=aweights
    ),
    corrcoef=lambda x: torch.corrcoef(x),
)
overflows(
    "nanmean",
    "cov",
    "corrcoef",
    source="Numerical accuracy, Extremal values: intermediate results may overflow",
)
