import megengine as mge
import megengine.functional as F

from .. import INTEGERS, bind, unsupported

bind(
    bitwise_and=lambda x1, x2: x1 & x2,
    bitwise_or=lambda x1, x2: x1 | x2,
    bitwise_xor=lambda x1, x2: x1 ^ x2,
    bitwise_invert=lambda x: ~x,
    bitwise_left_shift=F.left_shift,
    bitwise_right_shift=lambda x1, x2, logical: F.right_shift(x1, x2),
)
unsupported(
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "bitwise_invert",
    dtypes=INTEGERS,
    reason="the operator takes only booleans",
)
unsupported(
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    when=lambda x1, x2: not (isinstance(x1, mge.Tensor) and isinstance(x2, mge.Tensor)),
    reason="the operator takes only tensors",
)
unsupported("bitwise_right_shift", when=lambda logical, **_: logical, reason="the shift is always arithmetic")
