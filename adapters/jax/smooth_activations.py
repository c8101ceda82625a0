import jax

from .. import bind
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
