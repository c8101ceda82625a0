import chainer.functions as F

from .. import bind
from ._checks import floats_only

bind(
    einsum=lambda equation, operands: F.einsum(equation, *operands),
    tensordot=lambda x1, x2, axes: F.tensordot(x1, x2, axes),
)
floats_only("einsum", "tensordot")
