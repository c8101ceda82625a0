import torch

from .. import bind, overflows, unsupported

bind(
    cholesky=lambda x, upper: torch.linalg.cholesky(x, upper=upper),
    qr=lambda x, mode: tuple(torch.linalg.qr(x, mode)),
    lu=lambda x: tuple(torch.linalg.lu(x)),
    svd=lambda x, full_matrices: tuple(torch.linalg.svd(x, full_matrices)),
    svdvals=torch.linalg.svdvals,
    eigh=lambda x, upper: tuple(torch.linalg.eigh(x, "U" if upper else "L")),
    eigvalsh=lambda x, upper: torch.linalg.eigvalsh(x, "U" if upper else "L"),
)
unsupported(
    "qr",
    aspect="gradient",
    when=lambda x, mode: mode == "complete" and x.shape[-2] > x.shape[-1],
    reason="torch.linalg.qr does not differentiate the complete factors of a tall matrix",
)
overflows("svd", source="Numerical accuracy, Extremal values: intermediate results may overflow")
