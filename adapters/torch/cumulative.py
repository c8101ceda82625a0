import torch

from .. import bind

bind(
    logsumexp=lambda x, axis, keepdims: torch.logsumexp(
        x, (tuple(range(x.ndim)) or 0) if axis is None else axis, keepdims
    ),
    logcumsumexp=lambda x, axis: torch.logcumsumexp(x, axis),
    cumulative_prod=lambda x, axis: torch.cumprod(x, axis),
    cummax=lambda x, axis: torch.cummax(x, axis),
    cummin=lambda x, axis: torch.cummin(x, axis),
)
