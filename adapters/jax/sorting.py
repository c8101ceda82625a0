import jax.numpy as jnp
from jax import lax

from .. import bind, returns, unsupported

bind(sort=jnp.sort, argsort=jnp.argsort, topk=lambda x, k, axis, largest: lax.top_k(x, k, axis=axis))
unsupported("topk", when=lambda largest, **_: not largest, reason="lax.top_k takes the largest only")
returns("topk", int64="int32", source="The docstring of lax.top_k shows int32 indices")
