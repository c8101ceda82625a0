import jax.numpy as jnp

from .. import bind
from ._rules import keeps_int64_exact, promotes_integers

bind(
    sin=jnp.sin,
    cos=jnp.cos,
    tan=jnp.tan,
    asin=jnp.asin,
    acos=jnp.acos,
    atan=jnp.atan,
    atan2=jnp.atan2,
    hypot=jnp.hypot,
    deg2rad=jnp.deg2rad,
    rad2deg=jnp.rad2deg,
    sinc=jnp.sinc,
    sinh=jnp.sinh,
    cosh=jnp.cosh,
    asinh=jnp.asinh,
    acosh=jnp.acosh,
    atanh=jnp.atanh,
)
promotes_integers("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "hypot", "deg2rad", "rad2deg", "sinc")
promotes_integers("sinh", "cosh", "asinh", "acosh", "atanh")
keeps_int64_exact("sin", "cos", "tan", "sinc")
