import jax.numpy as jnp

from .. import bind
from ._rules import overflows_like_numpy, promotes_integers, sums_unsigned

bind(
    nansum=jnp.nansum,
    nanmean=jnp.nanmean,
    cov=lambda x, fweights, aweights, correction: jnp.cov(
        x, ddof=correction, fweights=fweights, aweights=aweights
    ),
    corrcoef=jnp.corrcoef,
)
sums_unsigned("nansum")
promotes_integers("nanmean", "cov", "corrcoef")
overflows_like_numpy("nanmean", "cov", "corrcoef")
