import jax
import jax.numpy as jnp

from .. import bind, follows
from ._rules import needs_an_axis, promotes_integers

# lax.cumlogsumexp is left out: its eager gradient compiles hundreds of small steps for each shape.
bind(logsumexp=jax.nn.logsumexp, cumulative_prod=jnp.cumprod)
promotes_integers("logsumexp")
follows(
    "cumulative_prod",
    integers="kept",
    source="The docstring of jnp.cumprod: the output dtype will match the input dtype",
)
needs_an_axis("cumulative_prod")
