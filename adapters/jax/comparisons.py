import jax.numpy as jnp

from .. import bind

bind(
    equal=jnp.equal,
    not_equal=jnp.not_equal,
    less=jnp.less,
    less_equal=jnp.less_equal,
    greater=jnp.greater,
    greater_equal=jnp.greater_equal,
    logical_and=jnp.logical_and,
    logical_or=jnp.logical_or,
    logical_xor=jnp.logical_xor,
    logical_not=jnp.logical_not,
    isnan=jnp.isnan,
)
