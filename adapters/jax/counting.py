import jax.numpy as jnp

from .. import bind, permits

bind(count_nonzero=jnp.count_nonzero, bincount=jnp.bincount)
permits(
    "bincount",
    inputs=["an element is negative"],
    source="The docstring of jnp.bincount: negative values are clipped to zero",
)
