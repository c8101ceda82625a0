import jax.numpy as jnp

from .. import bind, permits
from ._rules import calls_lapack

bind(
    matmul=jnp.matmul,
    dot=jnp.dot,
    inv=jnp.linalg.inv,
)
calls_lapack("inv")
permits(
    "inv",
    inputs=["the matrix has a row of zeros"],
    source="The docstring of jnp.linalg.solve, which it calls: a singular matrix gives NaN or infinities",
)
