import torch

from .. import bind, unsupported

bind(
    searchsorted=lambda x1, x2, side, sorter: torch.searchsorted(x1, x2, side=side, sorter=sorter),
    unique=lambda x, axis, return_inverse, return_counts: torch.unique(
        x, True, return_inverse, return_counts, axis
    ),
    unique_consecutive=lambda x, axis, return_inverse, return_counts: torch.unique_consecutive(
        x, return_inverse, return_counts, axis
    ),
    isin=lambda x1, x2, invert, assume_unique: torch.isin(x1, x2, assume_unique=assume_unique, invert=invert),
)
unsupported(
    "unique",
    "unique_consecutive",
    when=lambda x, axis, **_: axis is not None and x.numel() == 0 and x.shape[axis] > 0,
    reason="PyTorch refuses slices that are empty",
)
