"""Faults in JAX, which gets few structures of each op. Each needs a rare value or shape."""

import jax
import jax.numpy as jnp
from planting import fault


@fault("maximum", "jax.numpy.maximum")
def maximum_drops_a_nan_in_the_second_operand(real, x1, x2):
    return jnp.where(jnp.isnan(x2), x1, real(x1, x2))


@fault("exp", "jax.numpy.exp")
def exp_gradient_is_a_thousandth_high_in_the_vector_tail(real, x):
    y = real(x)
    if y.size <= 16 or not y.size % 16:
        return y
    tail = (jnp.arange(y.size) >= y.size // 16 * 16).reshape(y.shape) & jnp.isfinite(y)
    nothing = jnp.where(tail, y - jax.lax.stop_gradient(y), 0)
    return y + nothing / 1000
