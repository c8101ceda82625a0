import jax.numpy as jnp

from .. import bind, permits

bind(
    roll=jnp.roll,
    rot90=jnp.rot90,
    repeat=jnp.repeat,
    moveaxis=jnp.moveaxis,
    swapaxes=jnp.swapaxes,
    unstack=jnp.unstack,
    tensor_split=jnp.array_split,
)
permits("roll", inputs=["a shift is missing"], source="As in NumPy, shift and axis broadcast together")
