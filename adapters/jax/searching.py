import jax.numpy as jnp

from .. import bind, returns, unsupported

bind(
    searchsorted=jnp.searchsorted,
    isin=jnp.isin,
)
unsupported("searchsorted", when=lambda x1, **_: x1.ndim > 1, reason="jnp.searchsorted searches one vector")
returns("searchsorted", int64="int32", source="The docstring of jnp.searchsorted shows int32 indices")
