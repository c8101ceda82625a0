from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import lax

from .. import bind, permits
from ._rules import defines_any_index


def scatter(x: Any, index: Any, src: Any, axis: int) -> Any:
    key = list(np.indices(index.shape, sparse=True))
    key[axis] = index
    return x.at[tuple(key)].set(src)


def indexing_one_hot(x: Any, index: Any, axis: int, keepdims: bool) -> Any:
    taken = jnp.take_along_axis(x, jnp.expand_dims(index, axis), axis)
    return taken if keepdims else taken.squeeze(axis)


def masked_select(x: Any, mask: Any) -> Any:
    x, mask = jnp.broadcast_arrays(x, mask)
    return x[mask]


bind(
    getitem=lambda x, key: x[key],
    setitem=lambda x, key, value: x.at[key].set(value),
    take=jnp.take,
    take_along_axis=jnp.take_along_axis,
    scatter=scatter,
    indexing_one_hot=indexing_one_hot,
    masked_select=masked_select,
    nonzero=jnp.nonzero,
    stop_gradient=lax.stop_gradient,
)
defines_any_index("getitem", "setitem", "take", "take_along_axis", "scatter", "indexing_one_hot")
permits(
    "masked_select",
    inputs=["the mask is not boolean"],
    source="The docstring of jax.Array.at: an integer array is an index, as in NumPy",
)
