import jax.numpy as jnp

from .. import HALVES, bind, unsupported
from ._windows import adds_bias_apart

bind(
    matmul=jnp.matmul,
    dot=jnp.dot,
    linear=lambda x, weight, bias: x @ weight.T if bias is None else x @ weight.T + bias,
    inv=jnp.linalg.inv,
)
adds_bias_apart("linear")
unsupported("inv", dtypes=HALVES, reason="JAX's LAPACK calls take no half-precision dtype")
