import paddle.nn.functional as F

from .. import HALVES, bind, unsupported
from . import VERSION
from ._kernels import needs_kernels

bind(
    kl_div=lambda x, target, reduction, log_target: (
        F.kl_div(x, target, reduction, True) if log_target else F.kl_div(x, target, reduction)
    ),
    poisson_nll_loss=lambda x, target, log_input, full, eps, reduction: F.poisson_nll_loss(
        x, target, log_input, full, eps, reduction
    ),
    gaussian_nll_loss=lambda x, target, var, full, eps, reduction: F.gaussian_nll_loss(
        x, target, var, full, eps, reduction
    ),
)
needs_kernels(kl_div="kldiv_loss", poisson_nll_loss="exp log multiply subtract mean")
unsupported("gaussian_nll_loss", dtypes=HALVES, reason="F.gaussian_nll_loss asks for float32 or float64")
if VERSION < (3, 0):
    unsupported("kl_div", when=lambda log_target, **_: log_target, reason="F.kl_div has no log_target")
