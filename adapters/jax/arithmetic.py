import jax.numpy as jnp

from .. import INTEGERS, bind, unsupported
from ._rules import promotes_integers

bind(heaviside=jnp.heaviside, fmax=jnp.fmax, fmin=jnp.fmin, gcd=jnp.gcd, lcm=jnp.lcm)
promotes_integers("fmax", "fmin")
unsupported("heaviside", dtypes=[*INTEGERS, "bool"], reason="like NumPy, JAX turns integers into reals")
