import jax
import jax.numpy as jnp
from jax import lax

from .. import INTEGERS, bind, follows, unsupported
from ._rules import needs_an_axis, promotes_integers

bind(
    logsumexp=jax.nn.logsumexp,
    logcumsumexp=lambda x, axis: lax.cumlogsumexp(x, axis + x.ndim if axis < 0 else axis),
    cumulative_prod=jnp.cumprod,
)
promotes_integers("logsumexp")
unsupported("logcumsumexp", dtypes=INTEGERS, reason="lax.cumlogsumexp takes floating-point input only")
follows(
    "cumulative_prod",
    integers="kept",
    source="The docstring of jnp.cumprod: the output dtype will match the input dtype",
)
needs_an_axis("cumulative_prod", "logcumsumexp")
