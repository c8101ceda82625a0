import jax
import jax.numpy as jnp

from .. import INTEGERS, bind, permits, unsupported

bind(
    zeros=jnp.zeros,
    ones=jnp.ones,
    full=jnp.full,
    zeros_like=jnp.zeros_like,
    ones_like=jnp.ones_like,
    full_like=jnp.full_like,
    arange=lambda start, stop, step, dtype: (
        jnp.arange(start, dtype=dtype) if stop is None else jnp.arange(start, stop, step, dtype)
    ),
    linspace=jnp.linspace,
    eye=lambda n_rows, n_cols, k, dtype: jnp.eye(n_rows, n_cols, k, dtype),
    meshgrid=lambda arrays, indexing: jnp.meshgrid(*arrays, indexing=indexing),
    one_hot=lambda x, num_classes: jax.nn.one_hot(x, num_classes, dtype="int64"),
    astype=jnp.astype,
)
unsupported(
    "one_hot", when=lambda num_classes, **_: num_classes == -1, reason="jax.nn.one_hot infers no class count"
)
permits(
    "one_hot",
    inputs=["a label is too high", "a label is negative"],
    source="The docstring of jax.nn.one_hot: indices outside the range are encoded as zeros",
)
unsupported(
    "linspace",
    dtypes=INTEGERS,
    when=lambda start, stop, **_: min(start, stop) < 0,
    reason="like NumPy, jnp.linspace rounds integer points down and not to zero",
)
