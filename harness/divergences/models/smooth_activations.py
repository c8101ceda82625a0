"""What frameworks compute in place of the smooth activations."""

import numpy as np

from opconform.reference import smooth_activations as reference
from opconform.reference.base import Array, gradient_of

_SCALE, _ALPHA = (float(np.float32(text)) for text in (reference._SELU_SCALE, reference._SELU_ALPHA))


def selu_with_float32_constants(x: Array) -> Array:
    return _SCALE * reference.elu(x, alpha=_ALPHA)


@gradient_of(selu_with_float32_constants)
def _(grad: Array, x: Array) -> Array:
    return grad * np.where(x > 0, _SCALE, selu_with_float32_constants(x) + float(np.float32(_SCALE * _ALPHA)))


def celu_with_float32_alpha_in_backward(x: Array, *, alpha: float = 1.0) -> Array:
    return reference.celu(x, alpha=alpha)


@gradient_of(celu_with_float32_alpha_in_backward)
def _(grad: Array, x: Array, *, alpha: float = 1.0) -> Array:
    rounded = float(np.float32(alpha))
    return grad * np.where(x > 0, 1, alpha / rounded * np.exp(np.minimum(x, 0) / rounded))
