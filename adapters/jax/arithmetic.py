import jax.numpy as jnp

from .. import bind
from ._rules import promotes_integers

bind(heaviside=jnp.heaviside, fmax=jnp.fmax, fmin=jnp.fmin, gcd=jnp.gcd, lcm=jnp.lcm)
promotes_integers("fmax", "fmin")
