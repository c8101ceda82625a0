import jax

from .. import INTEGERS, bind, unsupported

bind(
    leaky_relu=jax.nn.leaky_relu,
    hardtanh=lambda x, min_val, max_val: jax.nn.hard_tanh(x),
    relu6=jax.nn.relu6,
    hardsigmoid=jax.nn.hard_sigmoid,
    hardswish=jax.nn.hard_swish,
)
unsupported(
    "hardtanh",
    when=lambda min_val, max_val, **_: (min_val, max_val) != (-1, 1),
    reason="jax.nn.hard_tanh has fixed limits",
)
unsupported("relu6", dtypes=INTEGERS, reason="jax.nn.relu6 turns integers into reals")
