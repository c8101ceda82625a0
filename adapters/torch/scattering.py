import torch

from .. import bind, overflows, unsupported

bind(
    scatter_add=lambda x, index, src, axis: torch.scatter_add(x, axis, index, src),
    scatter_reduce=lambda x, index, src, axis, reduce, include_self: torch.scatter_reduce(
        x, axis, index, src, reduce, include_self=include_self
    ),
    index_add=lambda x, index, source, axis, alpha: torch.index_add(x, axis, index, source, alpha=alpha),
    index_put=lambda x, indices, values, accumulate: torch.index_put(x, indices, values, accumulate),
)
unsupported(
    "scatter_add",
    "scatter_reduce",
    when=lambda index, src, **_: index.shape != src.shape,
    aspect="gradient",
    reason="PyTorch documents a backward pass only for src.shape == index.shape",
)
overflows("scatter_reduce", source="Numerical accuracy, Extremal values: intermediate results may overflow")
