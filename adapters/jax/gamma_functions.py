from jax.scipy import special

from .. import bind
from ._rules import promotes_integers

bind(
    lgamma=special.gammaln,
    digamma=special.digamma,
)
promotes_integers("lgamma", "digamma")
