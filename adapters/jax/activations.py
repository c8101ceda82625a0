import jax
import jax.numpy as jnp

from .. import INTEGERS, bind, unsupported
from ._rules import promotes_integers

bind(
    relu=jax.nn.relu,
    sigmoid=jax.nn.sigmoid,
    tanh=jnp.tanh,
    softplus=lambda x, beta: jax.nn.softplus(x),
    softmax=jax.nn.softmax,
    log_softmax=jax.nn.log_softmax,
)
unsupported("softplus", when=lambda beta, **_: beta != 1, reason="jax.nn.softplus has no beta")
promotes_integers("tanh")
unsupported("sigmoid", dtypes=INTEGERS, reason="lax.logistic takes floating-point input only")
