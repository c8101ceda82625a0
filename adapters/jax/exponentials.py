import jax.numpy as jnp
from jax import lax
from jax.scipy import special

from .. import INTEGERS, bind, unsupported
from ._rules import promotes_integers

bind(
    expm1=jnp.expm1,
    exp2=jnp.exp2,
    log2=jnp.log2,
    log10=jnp.log10,
    logaddexp=lambda x1, x2: jnp.logaddexp(x1, x2),
    logaddexp2=lambda x1, x2: jnp.logaddexp2(x1, x2),
    rsqrt=lax.rsqrt,
    reciprocal=jnp.reciprocal,
    logit=lambda x, eps: special.logit(x),
    xlogy=lambda x1, x2: special.xlogy(x1, x2),
)
promotes_integers("expm1", "exp2", "log2", "log10", "logaddexp", "logaddexp2", "reciprocal", "logit", "xlogy")
unsupported("rsqrt", dtypes=[*INTEGERS, "bool"], reason="lax.rsqrt takes floating-point input only")
unsupported("logit", when=lambda eps, **_: eps is not None, reason="jax.scipy.special.logit has no eps")
