import jax.numpy as jnp

from .. import bind
from ._rules import overflows_like_numpy, promotes_integers, sums_unsigned

bind(
    nansum=jnp.nansum,
    nanmean=jnp.nanmean,
    corrcoef=jnp.corrcoef,
)
sums_unsigned("nansum")
promotes_integers("nanmean", "corrcoef")
overflows_like_numpy("nanmean", "corrcoef")
