import paddle

from .. import bind, unsupported
from . import VERSION
from ._elementwise_operands import tensors

bind(
    bitwise_and=lambda x1, x2: paddle.bitwise_and(x1, x2) if tensors(x1, x2) else x1 & x2,
    bitwise_or=lambda x1, x2: paddle.bitwise_or(x1, x2) if tensors(x1, x2) else x1 | x2,
    bitwise_xor=lambda x1, x2: paddle.bitwise_xor(x1, x2) if tensors(x1, x2) else x1 ^ x2,
    bitwise_invert=paddle.bitwise_not,
    bitwise_left_shift=lambda x1, x2: paddle.bitwise_left_shift(x1, x2) if tensors(x1, x2) else x1 << x2,
    bitwise_right_shift=lambda x1, x2, logical: (
        paddle.bitwise_right_shift(x1, x2, is_arithmetic=not logical) if tensors(x1, x2) else x1 >> x2
    ),
)
unsupported(
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    when=lambda x1, x2: not tensors(x2),
    reason="the second operand must be a tensor",
)
unsupported(
    "bitwise_right_shift",
    when=lambda x1, x2, logical: logical and not tensors(x1, x2),
    reason="a logical shift takes only tensors",
)
if VERSION < (3, 0):
    unsupported("bitwise_left_shift", "bitwise_right_shift", reason="it was added in 3.0")
