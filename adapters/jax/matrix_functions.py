import jax.numpy as jnp

from .. import bind
from ._rules import calls_lapack, overflows_like_numpy

bind(
    det=jnp.linalg.det,
    slogdet=jnp.linalg.slogdet,
    matrix_power=jnp.linalg.matrix_power,
    matrix_norm=lambda x, ord, axis, keepdims: jnp.linalg.norm(x, ord, axis, keepdims),
    cond=jnp.linalg.cond,
)
calls_lapack("det", "slogdet", "cond")
overflows_like_numpy("matrix_norm", "cond")
