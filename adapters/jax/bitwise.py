from typing import Any

import jax.numpy as jnp
from jax import lax

from .. import bind


def shift_right_logical(*operands: Any) -> Any:
    dtype = jnp.result_type(*operands)
    return lax.shift_right_logical(*jnp.broadcast_arrays(*[jnp.asarray(x, dtype) for x in operands]))


bind(
    bitwise_and=jnp.bitwise_and,
    bitwise_or=jnp.bitwise_or,
    bitwise_xor=jnp.bitwise_xor,
    bitwise_invert=jnp.bitwise_invert,
    bitwise_left_shift=jnp.bitwise_left_shift,
    bitwise_right_shift=lambda x1, x2, logical: (
        shift_right_logical(x1, x2) if logical else jnp.bitwise_right_shift(x1, x2)
    ),
)
