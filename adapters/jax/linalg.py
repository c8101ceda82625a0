import jax.numpy as jnp

from .. import bind, permits
from ._rules import calls_lapack
from ._windows import adds_bias_apart

bind(
    matmul=jnp.matmul,
    dot=jnp.dot,
    linear=lambda x, weight, bias: x @ weight.T if bias is None else x @ weight.T + bias,
    inv=jnp.linalg.inv,
)
adds_bias_apart("linear")
calls_lapack("inv")
permits(
    "inv",
    inputs=["the matrix has a row of zeros"],
    source="The docstring of jnp.linalg.solve, which it calls: a singular matrix gives NaN or infinities",
)
