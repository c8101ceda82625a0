import jax.numpy as jnp

from .. import bind, unsupported
from ._rules import promotes_integers

bind(
    abs=jnp.abs,
    negative=jnp.negative,
    add=jnp.add,
    subtract=jnp.subtract,
    multiply=jnp.multiply,
    divide=jnp.divide,
    floor_divide=jnp.floor_divide,
    remainder=jnp.remainder,
    fmod=jnp.fmod,
    pow=jnp.pow,
    square=jnp.square,
    sqrt=jnp.sqrt,
    exp=jnp.exp,
    log=jnp.log,
    log1p=jnp.log1p,
    floor=jnp.floor,
    ceil=jnp.ceil,
    round=jnp.round,
    maximum=jnp.maximum,
    minimum=jnp.minimum,
    clip=jnp.clip,
    where=jnp.where,
)
promotes_integers("add", "subtract", "multiply", "divide", "floor_divide", "remainder", "fmod", "pow")
promotes_integers("sqrt", "exp", "log", "log1p", "maximum", "minimum", "clip", "where")
unsupported(
    "abs", when=lambda x: isinstance(x, int | float), reason="a Python number has no dtype of its own in JAX"
)
