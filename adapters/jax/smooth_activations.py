import jax

from .. import bind, unsupported
from ._rules import promotes_integers

bind(
    gelu=lambda x, approximate: jax.nn.gelu(x, approximate == "tanh"),
    silu=jax.nn.silu,
    mish=jax.nn.mish,
    elu=jax.nn.elu,
    selu=jax.nn.selu,
    celu=jax.nn.celu,
    softsign=jax.nn.soft_sign,
    log_sigmoid=jax.nn.log_sigmoid,
    glu=jax.nn.glu,
)
promotes_integers("softsign")
unsupported(
    "gelu",
    when=lambda approximate, **_: approximate not in ("none", "tanh"),
    reason="jax.nn.gelu takes a boolean, and no name of an approximation",
)
