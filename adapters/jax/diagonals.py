import jax.numpy as jnp
from jax.scipy import linalg

from .. import bind, unsupported

bind(
    diag=jnp.diag,
    diagonal=jnp.diagonal,
    block_diag=lambda arrays: linalg.block_diag(*arrays),
    tril_indices=lambda n_rows, n_cols, k, dtype: jnp.stack(jnp.tril_indices(n_rows, k, n_cols)),
    triu_indices=lambda n_rows, n_cols, k, dtype: jnp.stack(jnp.triu_indices(n_rows, k, n_cols)),
)
unsupported(
    "tril_indices", "triu_indices", when=lambda dtype, **_: dtype != "int64", reason="JAX takes no dtype"
)
