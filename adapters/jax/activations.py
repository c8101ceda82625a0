import jax
import jax.numpy as jnp

from .. import bind, unsupported

bind(
    relu=jax.nn.relu,
    sigmoid=jax.nn.sigmoid,
    tanh=jnp.tanh,
    softplus=lambda x, beta: jax.nn.softplus(x),
    softmax=jax.nn.softmax,
    log_softmax=jax.nn.log_softmax,
)
unsupported("softplus", when=lambda beta, **_: beta != 1, reason="jax.nn.softplus has no beta")
