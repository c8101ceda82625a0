"""What frameworks compute in place of a per-sample normalisation."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.reference import sample_normalization as reference
from opconform.reference.base import GRADIENTS, Array, gradient_of


def _layer(args: dict[str, Any]) -> Callable[..., Array]:
    if "normalized_shape" in args:
        return reference.layer_norm
    return reference.group_norm if "num_groups" in args else reference.instance_norm


def float32_eps(x: Array, *, eps: float, **args: Any) -> Array:
    return _layer(args)(x, eps=float(np.float32(eps)), **args)


@gradient_of(float32_eps, wrt=("x", "weight", "bias"))
def _(grad: Array, *, eps: float, **args: Any) -> Any:
    return GRADIENTS[_layer(args)].formula(grad, eps=float(np.float32(eps)), **args)
