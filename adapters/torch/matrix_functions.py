import torch

from .. import HALVES, bind, overflows, unsupported

bind(
    det=torch.linalg.det,
    slogdet=lambda x: tuple(torch.linalg.slogdet(x)),
    matrix_power=torch.linalg.matrix_power,
    matrix_exp=torch.linalg.matrix_exp,
    matrix_norm=lambda x, ord, axis, keepdims: torch.linalg.matrix_norm(x, ord, axis, keepdims),
    cond=lambda x, p: torch.linalg.cond(x, p),
    matrix_rank=lambda x, atol, rtol, hermitian: torch.linalg.matrix_rank(
        x, atol=atol, rtol=rtol, hermitian=hermitian
    ),
)
unsupported(
    "matrix_norm",
    dtypes=HALVES,
    when=lambda ord, **_: ord in ("nuc", 2, -2),
    reason="torch.linalg.svdvals refuses low-precision dtypes",
)
overflows(
    "det",
    "matrix_norm",
    "cond",
    source="Numerical accuracy, Extremal values: intermediate results may overflow",
)
