import jax.numpy as jnp

from .. import bind, follows
from ._rules import needs_an_axis, overflows_like_numpy, promotes_integers, sums_unsigned

bind(
    max=jnp.max,
    min=jnp.min,
    amax=jnp.amax,
    amin=jnp.amin,
    argmax=jnp.argmax,
    argmin=jnp.argmin,
    sum=jnp.sum,
    cumulative_sum=jnp.cumsum,
    prod=jnp.prod,
    mean=jnp.mean,
    var=jnp.var,
    std=jnp.std,
    vector_norm=jnp.linalg.vector_norm,
    any=jnp.any,
    all=jnp.all,
)
sums_unsigned("sum", "prod")
promotes_integers("mean", "var", "std")
follows(
    "cumulative_sum",
    integers="kept",
    source="The docstring of jnp.cumsum: the output dtype will match the input dtype",
)
overflows_like_numpy("mean", "var", "std", "vector_norm")
needs_an_axis("cumulative_sum")
