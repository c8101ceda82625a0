import jax.numpy as jnp

from .. import bind, unsupported
from ._rules import promotes_integers

bind(
    median=lambda x, axis, keepdims, lower: jnp.median(x, axis, keepdims=keepdims),
    nanmedian=lambda x, axis, keepdims, lower: jnp.nanmedian(x, axis, keepdims=keepdims),
    quantile=lambda x, q, axis, keepdims, interpolation: jnp.quantile(
        x, jnp.asarray(q), axis, method=interpolation, keepdims=keepdims
    ),
    nanquantile=lambda x, q, axis, keepdims, interpolation: jnp.nanquantile(
        x, jnp.asarray(q), axis, method=interpolation, keepdims=keepdims
    ),
)
promotes_integers("median", "nanmedian", "quantile", "nanquantile")
unsupported("median", "nanmedian", when=lambda lower, **_: lower, reason="JAX averages the middle two")
