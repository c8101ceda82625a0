"""Activations that are built on the exponential function, and softsign. At an infinity each has its limit."""

import numpy as np
from scipy import special

from opconform.reference._elementwise_promotion import real
from opconform.reference.activations import sigmoid, softmax, softplus
from opconform.reference.base import GRADIENTS, Array, gradient_of

_SELU_ALPHA = "1.6732632423543772848170429916717"
_SELU_SCALE = "1.0507009873554804934193349852946"


def _gated(x: Array, gate: Array) -> Array:
    """x * gate, for a gate that vanishes faster than x grows."""
    return np.where(gate == 0, 0, x) * gate


def _gelu_gate(x: Array, approximate: str) -> tuple[Array, Array]:
    """The gate and its slope."""
    if approximate == "none":
        return special.ndtr(x), np.exp(-x * x / 2) / np.sqrt(2 * np.pi)
    if approximate != "tanh":
        raise ValueError(f"approximate must be 'none' or 'tanh', not {approximate!r}")
    factor = np.sqrt(8 / np.pi)
    logit = factor * (x + 0.044715 * x**3)  # (1 + tanh(u)) / 2 is sigmoid(2 u), which does not cancel
    gate = sigmoid(logit)
    return gate, _gated(factor * (1 + 3 * 0.044715 * x * x), gate * sigmoid(-logit))


def gelu(x: Array, *, approximate: str = "none") -> Array:
    """x P(x), where P is the standard normal distribution function.

    With `approximate="tanh"`, P(x) is (1 + tanh(sqrt(2 / pi) (x + 0.044715 x^3))) / 2.
    """
    return _gated(x, _gelu_gate(x, approximate)[0])


@gradient_of(gelu)
def _(grad: Array, x: Array, *, approximate: str = "none") -> Array:
    gate, slope = _gelu_gate(x, approximate)
    return grad * (gate + x * slope)


def silu(x: Array) -> Array:
    """x sigmoid(x)."""
    return _gated(x, sigmoid(x))


@gradient_of(silu)
def _(grad: Array, x: Array) -> Array:
    return grad * sigmoid(x) * (1 + x * sigmoid(-x))


def mish(x: Array) -> Array:
    """x tanh(softplus(x))."""
    return _gated(x, np.tanh(softplus(x)))


@gradient_of(mish)
def _(grad: Array, x: Array) -> Array:
    soft = softplus(x)
    return grad * (np.tanh(soft) + x * sigmoid(x) / np.cosh(soft) ** 2)


def elu(x: Array, *, alpha: float = 1.0) -> Array:
    """x where it is positive, and alpha (exp(x) - 1) elsewhere."""
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0)))


@gradient_of(elu)
def _(grad: Array, x: Array, *, alpha: float = 1.0) -> Array:
    return grad * np.where(x > 0, 1, alpha * np.exp(np.minimum(x, 0)))


def selu(x: Array) -> Array:
    """1.0507... elu(x, alpha=1.6732...): the constants that keep a mean of 0 and a variance of 1."""
    return x.dtype.type(_SELU_SCALE) * elu(x, alpha=x.dtype.type(_SELU_ALPHA))


@gradient_of(selu)
def _(grad: Array, x: Array) -> Array:
    return x.dtype.type(_SELU_SCALE) * GRADIENTS[elu].formula(grad, x, alpha=x.dtype.type(_SELU_ALPHA))


def celu(x: Array, *, alpha: float = 1.0) -> Array:
    """x where it is positive, and alpha (exp(x / alpha) - 1) elsewhere."""
    if alpha == 0:
        raise ValueError("alpha must not be 0")
    return np.where(x > 0, x, alpha * np.expm1(np.minimum(x, 0) / alpha))


@gradient_of(celu)
def _(grad: Array, x: Array, *, alpha: float = 1.0) -> Array:
    return grad * np.exp(np.minimum(x, 0) / alpha)


def tanhshrink(x: Array) -> Array:
    """x - tanh(x)."""
    near = np.clip(x, -1, 1)
    tail = np.zeros_like(near)
    for odd in range(21, 1, -2):  # Lambert's continued fraction, tanh(x) = x / (1 + tail), does not cancel
        tail = near * near / (odd + tail)
    return np.where(np.abs(x) < 1, near * tail / (1 + tail), x - np.tanh(x))


@gradient_of(tanhshrink)
def _(grad: Array, x: Array) -> Array:
    return grad * np.tanh(x) ** 2


def softsign(x: Array) -> Array:
    """x / (1 + |x|)."""
    x = real(x)
    return np.where(np.isinf(x), np.sign(x), x / (1 + np.abs(x)))


@gradient_of(softsign)
def _(grad: Array, x: Array) -> Array:
    return grad / (1 + np.abs(x)) ** 2


def log_sigmoid(x: Array) -> Array:
    """log(1 / (1 + exp(-x))), accurate in both tails."""
    return -softplus(-x)


@gradient_of(log_sigmoid)
def _(grad: Array, x: Array) -> Array:
    return grad * sigmoid(-x)


def glu(x: Array, *, axis: int = -1) -> Array:
    """a sigmoid(b), where a and b are the two halves of x along an axis."""
    a, b = np.split(x, 2, axis)
    return a * sigmoid(b)


@gradient_of(glu)
def _(grad: Array, x: Array, *, axis: int = -1) -> Array:
    a, b = np.split(x, 2, axis)
    of_a = grad * sigmoid(b)
    return np.concatenate([of_a, of_a * sigmoid(-b) * a], axis)


def softmin(x: Array, *, axis: int = -1) -> Array:
    """exp(-x) / sum(exp(-x)) along an axis."""
    return softmax(-x, axis=axis)


@gradient_of(softmin)
def _(grad: Array, x: Array, *, axis: int = -1) -> Array:
    return -GRADIENTS[softmax].formula(grad, -x, axis=axis)
