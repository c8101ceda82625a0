import jax.numpy as jnp
from jax.scipy import linalg

from .. import bind, permits
from ._rules import calls_lapack

bind(
    cholesky=jnp.linalg.cholesky,
    qr=jnp.linalg.qr,
    lu=linalg.lu,
    svd=jnp.linalg.svd,
    svdvals=jnp.linalg.svdvals,
    eigh=lambda x, upper: jnp.linalg.eigh(x, "U" if upper else "L", symmetrize_input=False),
    eigvalsh=lambda x, upper: jnp.linalg.eigvalsh(x, "U" if upper else "L", symmetrize_input=False),
)
calls_lapack("cholesky", "qr", "lu", "svd", "svdvals", "eigh", "eigvalsh")
permits(
    "cholesky",
    inputs=["the matrix is negative definite"],
    source="The docstring of jnp.linalg.cholesky: the result will contain NaN entries",
)
