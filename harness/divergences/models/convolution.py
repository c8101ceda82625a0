"""What frameworks compute in place of a convolution."""

from typing import Any

from opconform.reference.base import GRADIENTS, Array, gradient_of
from opconform.reference.convolution import _convolution, conv2d


def undilated(x: Array, weight: Array, bias: Array | None = None, *, groups: int, **geometry: Any) -> Array:
    return _convolution(x, weight, bias, groups, geometry["stride"], geometry["padding"], 1)


@gradient_of(undilated, wrt=("x", "weight", "bias"))
def _(grad: Array, **args: Any) -> Any:
    return GRADIENTS[conv2d].formula(grad, **args | dict(dilation=1))
