import paddle

from .. import bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    diag=lambda x, k: paddle.diag(x, k),
    diagonal=lambda x, offset, axis1, axis2: paddle.diagonal(x, offset, axis1, axis2),
    diag_embed=lambda x, offset, axis1, axis2: paddle.diag_embed(x, offset, axis1, axis2),
    block_diag=lambda arrays: paddle.block_diag(arrays),
    tril_indices=lambda n_rows, n_cols, k, dtype: paddle.tril_indices(n_rows, n_cols, k, dtype),
    triu_indices=lambda n_rows, n_cols, k, dtype: paddle.triu_indices(n_rows, n_cols, k, dtype),
)
needs_kernels(diag="diag", diagonal="diagonal", diag_embed="diag_embed", block_diag="concat full")
if VERSION < (3, 0):
    unsupported("block_diag", reason="this version has no such function")
