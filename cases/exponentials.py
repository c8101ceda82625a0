"""Relatives of exp, log and the powers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases._elementwise_operands import binary, nonzero
from opconform.cases._real_functions import Sensitive, above, below, of_two, unary, within_one
from opconform.cases.kit import NUMBERS, Op, Ulps
from opconform.reference import exponentials as reference
from opconform.reference.activations import sigmoid
from opconform.reference.base import Array

expm1 = unary(reference.expm1, Sensitive(slope_scale=1), triggers=below(-1) | above(88.37))
exp2 = unary(reference.exp2, Ulps(), triggers=above(14))
log2 = unary(reference.log2, Sensitive(), np.abs)
log10 = unary(reference.log10, Sensitive(), np.abs)
rsqrt = unary(reference.rsqrt, Sensitive(2), np.abs)
reciprocal = unary(reference.reciprocal, Ulps(0.5), nonzero, gradient_accuracy=Sensitive(1))
xlogy = binary(reference.xlogy, Sensitive(), second=np.abs, dtypes=NUMBERS)


def _log_of_sum(function: Callable[..., Array], log_base: float) -> Op:
    def terms(x1: Array, x2: Array) -> Array:
        """The greater operand and a correction are added, and the correction depends on their rounded gap."""
        gap = np.abs(x1 - x2)
        return np.abs(np.maximum(x1, x2)) + np.nan_to_num(gap * sigmoid(-log_base * gap))

    def slopes(x1: Array, x2: Array) -> dict[str, Array]:
        lead = log_base * (x1 - x2)
        return dict.fromkeys(("x1", "x2"), lead * sigmoid(lead) * sigmoid(-lead))

    return of_two(function, Sensitive(scale=1, value=terms, slope=slopes, slope_scale=1))


logaddexp = _log_of_sum(reference.logaddexp, 1.0)
logaddexp2 = _log_of_sum(reference.logaddexp2, np.log(2))


def _logit_terms(x: Array, eps: float | None) -> Any:
    """The odds are rounded before their logarithm is taken, and so is the upper clamp."""
    return 1 + (0 if eps is None else (x >= 1 - eps - 2**-23) / eps / 4)


def _at_a_clamp(actual: tuple[Array], grad: Array, spacing: float, x: Array, eps: float | None) -> Any:
    """The limits may be rounded to the dtype, or to float32."""
    spacing = max(spacing, 2**-23)
    return eps is not None and (np.abs(x - eps) <= spacing * max(eps, 2**-14)) | (
        np.abs(1 - x - eps) <= spacing
    )


logit = unary(
    reference.logit,
    Sensitive(scale=1, value=_logit_terms),
    lambda x: np.where(x < 0, 1 + within_one(x), within_one(x)),
    options=dict(eps=[None, 1e-6, 0.1, 0.25]),
    accepts_gradient=_at_a_clamp,
    triggers={"x is clamped": lambda x, eps: eps is not None and (x <= eps) | (x >= 1 - eps)},
)
