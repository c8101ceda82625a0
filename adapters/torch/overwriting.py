import torch

from .. import bind

bind(
    index_fill=lambda x, index, value, axis: torch.index_fill(x, axis, index, value),
    masked_fill=lambda x, mask, value: torch.masked_fill(x, mask, value),
    masked_scatter=lambda x, mask, source: torch.masked_scatter(x, mask, source),
    select_scatter=lambda x, src, axis, index: torch.select_scatter(x, src, axis, index),
    slice_scatter=lambda x, src, axis, start, stop, step: torch.slice_scatter(
        x, src, axis, start, stop, step
    ),
    diagonal_scatter=lambda x, src, offset, axis1, axis2: torch.diagonal_scatter(
        x, src, offset, axis1, axis2
    ),
)
