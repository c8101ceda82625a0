import jax.numpy as jnp

from .. import bind
from ._rules import overflows_like_numpy, promotes_integers

bind(
    diff=lambda x, prepend, append, axis, n: jnp.diff(x, n, axis, prepend, append),
    trapezoid=jnp.trapezoid,
    logspace=jnp.logspace,
)
promotes_integers("trapezoid")
overflows_like_numpy("trapezoid")
