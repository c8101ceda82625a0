import jax.numpy as jnp

from .. import bind

bind(count_nonzero=jnp.count_nonzero, bincount=jnp.bincount)
