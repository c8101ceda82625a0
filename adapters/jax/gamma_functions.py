from jax.scipy import special

from .. import bind
from ._rules import promotes_integers

bind(
    lgamma=special.gammaln,
    digamma=special.digamma,
    polygamma=lambda x, n: special.polygamma(n, x),
    gammainc=special.gammainc,
    gammaincc=special.gammaincc,
)
promotes_integers("lgamma", "digamma", "polygamma")
