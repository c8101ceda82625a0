import jax.numpy as jnp
from jax.scipy import linalg

from .. import bind, permits, unsupported
from ._rules import calls_lapack

bind(
    solve=lambda a, b, left: jnp.linalg.solve(a, b),
    solve_triangular=lambda a, b, upper, left, unit_diagonal: linalg.solve_triangular(
        a, b, lower=not upper, unit_diagonal=unit_diagonal
    ),
    cholesky_solve=lambda factor, b, upper: linalg.cho_solve((factor, not upper), b),
)
calls_lapack("solve", "cholesky_solve")
unsupported("solve", "solve_triangular", when=lambda left, **_: not left, reason="JAX solves from the left")
unsupported(
    "cholesky_solve",
    when=lambda factor, b, **_: 1 < b.ndim == factor.ndim - 1,
    reason="JAX reads a right-hand side with one axis fewer as a batch of vectors",
)
permits(
    "solve",
    inputs=["the matrix has a row of zeros"],
    source="The docstring of jnp.linalg.solve: a singular matrix gives NaN or infinities",
)
