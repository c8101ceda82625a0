import jax.numpy as jnp
from jax import lax

from .. import bind, follows
from ._rules import sums_unsigned

bind(
    einsum=lambda equation, operands: jnp.einsum(equation, *operands),
    tensordot=jnp.tensordot,
    inner=jnp.inner,
    outer=jnp.outer,
    vecdot=jnp.linalg.vecdot,
    cross=jnp.linalg.cross,
    kron=jnp.kron,
    trace=jnp.trace,
    mv=jnp.matvec,
    bmm=lax.batch_matmul,
    multi_dot=jnp.linalg.multi_dot,
    vander=lambda x, n, increasing: jnp.vander(x, n, increasing),
)
sums_unsigned("trace")
follows("vander", integers="kept", source="The docstring of jnp.vander shows int32 for int32")
