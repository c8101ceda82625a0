import jax.numpy as jnp

from .. import bind, unsupported
from ._rules import promotes_integers

bind(
    median=lambda x, axis, keepdims, lower: jnp.median(x, axis, keepdims=keepdims),
    nanmedian=lambda x, axis, keepdims, lower: jnp.nanmedian(x, axis, keepdims=keepdims),
)
promotes_integers("median", "nanmedian")
unsupported("median", "nanmedian", when=lambda lower, **_: lower, reason="JAX averages the middle two")
