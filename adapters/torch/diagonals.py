import torch

from .. import bind

bind(
    diag=lambda x, k: torch.diag(x, k),
    diagonal=lambda x, offset, axis1, axis2: torch.diagonal(x, offset, axis1, axis2),
    diag_embed=lambda x, offset, axis1, axis2: torch.diag_embed(x, offset, axis1, axis2),
    block_diag=lambda arrays: torch.block_diag(*arrays),
    tril_indices=lambda n_rows, n_cols, k, dtype: torch.tril_indices(
        n_rows, n_cols, k, dtype=getattr(torch, dtype)
    ),
    triu_indices=lambda n_rows, n_cols, k, dtype: torch.triu_indices(
        n_rows, n_cols, k, dtype=getattr(torch, dtype)
    ),
)
