import jax.numpy as jnp

from .. import INTEGERS, bind, unsupported
from ._rules import keeps_int64_exact, promotes_integers

bind(
    sign=jnp.sign,
    trunc=jnp.trunc,
    frac=lambda x: jnp.modf(x)[0],
    copysign=jnp.copysign,
    nextafter=lambda x1, x2, dtype: jnp.nextafter(x1, x2),
    ldexp=jnp.ldexp,
    frexp=jnp.frexp,
    nan_to_num=lambda x, nan, posinf, neginf, dtype: jnp.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf),
    isinf=jnp.isinf,
    isfinite=jnp.isfinite,
    signbit=jnp.signbit,
    isclose=jnp.isclose,
)
promotes_integers("copysign", "ldexp", "frexp")
keeps_int64_exact("copysign", "ldexp", "frexp")
unsupported("frac", dtypes=INTEGERS, reason="like NumPy, jnp.modf turns integers into reals")
