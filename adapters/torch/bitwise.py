import torch

from .. import bind, unsupported

bind(
    bitwise_and=torch.bitwise_and,
    bitwise_or=torch.bitwise_or,
    bitwise_xor=torch.bitwise_xor,
    bitwise_invert=torch.bitwise_not,
    bitwise_left_shift=torch.bitwise_left_shift,
    bitwise_right_shift=lambda x1, x2, logical: torch.bitwise_right_shift(x1, x2),
)
unsupported("bitwise_right_shift", when=lambda logical, **_: logical, reason="the shift is always arithmetic")
