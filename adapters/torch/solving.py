import torch

from .. import bind, overflows, unsupported

bind(
    solve=lambda a, b, left: torch.linalg.solve(a, b, left=left),
    solve_triangular=lambda a, b, upper, left, unit_diagonal: torch.linalg.solve_triangular(
        a, b, upper=upper, left=left, unitriangular=unit_diagonal
    ),
    cholesky_solve=lambda factor, b, upper: torch.cholesky_solve(b, factor, upper),
    cholesky_inverse=lambda factor, upper: torch.cholesky_inverse(factor, upper),
    pinv=lambda x, rtol, hermitian: torch.linalg.pinv(x, rtol=rtol, hermitian=hermitian),
    lstsq=lambda a, b, rtol, driver: torch.linalg.lstsq(a, b, rtol, driver=driver).solution,
)
unsupported(
    "solve",
    when=lambda a, b, **_: b.ndim > 1 and b.shape == a.shape[:-1],
    reason="torch.linalg.solve takes a right-hand side of this shape for a batch of vectors",
)
overflows(
    "solve", "solve_triangular", "cholesky_solve", "cholesky_inverse", "pinv", "lstsq",
    source="Numerical accuracy, Extremal values: intermediate results may overflow",
)  # fmt: skip
