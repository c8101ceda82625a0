import jax.numpy as jnp

from .. import bind
from ._rules import calls_lapack

bind(
    det=jnp.linalg.det,
    slogdet=jnp.linalg.slogdet,
    matrix_power=jnp.linalg.matrix_power,
)
calls_lapack("det", "slogdet")
