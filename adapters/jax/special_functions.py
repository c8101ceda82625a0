from jax.scipy import special

from .. import HALVES, INTEGERS, bind, unsupported
from ._rules import promotes_integers

bind(
    erf=special.erf,
    erfc=special.erfc,
    erfinv=special.erfinv,
    ndtr=special.ndtr,
    log_ndtr=special.log_ndtr,
    i0=special.i0,
    i0e=special.i0e,
    i1e=special.i1e,
)
promotes_integers("erf", "erfc", "erfinv", "i0", "i0e", "i1e")
unsupported("ndtr", "log_ndtr", dtypes=[*HALVES, *INTEGERS, "bool"], reason="JAX asks for float32 or float64")
