"""For losses and distances that frameworks compose of other ops, each stored in the case's dtype."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._model_losses import Rounded
from opconform.cases.kit.accuracy import Bound, Evaluation
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference.base import Array, sum_to_shape

_SAFE_EXPONENTS = dict(float16=13, float32=122, float64=1018)


@dataclass(frozen=True)
class AtScale(Rounded):
    scale: Callable[..., Any] = lambda **_: 1.0
    """`scale(**args)`: the natural scale of the value or of its slopes, as for `Ulps`. It may be a tuple."""
    gain: Callable[..., Any] = lambda **_: 1.0
    """`gain(**args)`: what multiplies an intermediate that underflows, summed as the result is."""

    def bounds(self, evaluation: Evaluation) -> list[Bound]:
        bounds, given = super().bounds(evaluation), self.scale(**evaluation.args)
        scales = given if isinstance(given, tuple) else [given] * len(bounds)
        gain = self.gain(**evaluation.args) * max(evaluation.cotangent_scale, 1)
        float16 = FORMAT["float16"]
        step = float16.subnormal * (evaluation.storage_eps == float16.eps)
        widened = []
        for bound, scale, result in zip(bounds, scales, evaluation.results, strict=True):
            own_gain = sum_to_shape(gain, result.shape) if np.ndim(gain) else gain
            underflows = bound.underflows + np.nan_to_num(own_gain, posinf=0)
            scale = np.fmax(bound.scale, scale * evaluation.cotangent_scale)
            widened.append(
                replace(bound, tight=bound.tight + step * underflows, scale=scale, underflows=underflows)
            )
        return widened


def exponents(values: Any) -> Array:
    """How many powers of two each finite, nonzero value is from 1."""
    return np.abs(np.log2(np.where(np.isfinite(values) & (values != 0), np.abs(values), 1)))


def range_triggers(noun: str, widest: Callable[..., Any]) -> dict[str, Callable[..., Any]]:
    """`widest(**args)` gives, for each result, the largest of the `exponents` of its intermediates."""

    def beyond(limit: int, **args: Any) -> Any:
        return widest(**args) > limit

    return {
        f"{noun} leaves {name}'s range": partial(beyond, limit) for name, limit in _SAFE_EXPONENTS.items()
    }


def widest_reduced(widest: Array, reduction: str) -> Any:
    """From the exponents of the separate losses to those of the result."""
    return widest if reduction == "none" else np.max(widest, initial=0)
