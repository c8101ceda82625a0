import jax.numpy as jnp

from .. import bind, permits
from ._rules import calls_lapack

bind(
    cholesky=jnp.linalg.cholesky,
)
calls_lapack("cholesky")
permits(
    "cholesky",
    inputs=["the matrix is negative definite"],
    source="The docstring of jnp.linalg.cholesky: the result will contain NaN entries",
)
