import paddle

from .. import bind, follows, unsupported
from . import VERSION

bind(
    solve=lambda a, b, left: paddle.linalg.solve(a, b) if left else paddle.linalg.solve(a, b, left=False),
    solve_triangular=lambda a, b, upper, left, unit_diagonal: paddle.linalg.triangular_solve(
        a, b, upper, unitriangular=unit_diagonal
    ),
    cholesky_solve=lambda factor, b, upper: paddle.linalg.cholesky_solve(b, factor, upper),
    cholesky_inverse=lambda factor, upper: paddle.linalg.cholesky_inverse(factor, upper),
    pinv=lambda x, rtol, hermitian: paddle.linalg.pinv(x, rtol or 1e-15, hermitian),
    lstsq=lambda a, b, rtol, driver: paddle.linalg.lstsq(a, b, rtol, driver)[0],
)
unsupported(
    "solve",
    when=lambda a, b, **_: b.ndim > 1 and b.shape == a.shape[:-1],
    reason="paddle.linalg.solve takes a right-hand side of this shape for a batch of vectors",
)
unsupported(
    "solve_triangular", when=lambda left, **_: not left, reason="Paddle's triangle stands on the left"
)
unsupported(
    "cholesky_inverse",
    when=lambda factor, **_: factor.ndim > 2,
    reason="paddle.linalg.cholesky_inverse takes one matrix",
)
unsupported("lstsq", aspect="gradient", reason="Paddle has no backward pass for lstsq")
follows("pinv", slope="symmetric", source="with hermitian=True, paddle.linalg.pinv is composed of eigh")
if not hasattr(paddle.linalg, "cholesky_inverse"):
    unsupported("cholesky_inverse", reason="this version has no paddle.linalg.cholesky_inverse")
if VERSION < (3, 0):
    unsupported("solve", when=lambda left, **_: not left, reason="this version's matrix stands on the left")
