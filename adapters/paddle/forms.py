"""Paddle's other ways to call an op."""

from typing import Any

import paddle

from .. import mode
from ..operators import OPERATORS

NO_SUCH_FORM = "the result does not fit into the first operand"
# Their in-place methods have the op's name, and take its operands and nothing else.
_IN_PLACE = (
    "abs add subtract multiply divide floor_divide remainder square sqrt rsqrt reciprocal exp expm1 "
    "log log2 log10 log1p floor ceil round trunc frac sin cos tan asin acos atan sinh cosh tanh asinh acosh "
    "atanh erf erfinv lgamma digamma i0 sigmoid hypot copysign gcd lcm ldexp lerp bitwise_and bitwise_or "
    "bitwise_xor"
)


def in_place(op: str, operands: list[Any], result: Any) -> Any:
    first, *rest = operands
    if not all(map(paddle.is_tensor, operands)) or (first.shape, first.dtype) != (result.shape, result.dtype):
        raise LookupError(NO_SUCH_FORM)
    copy = first.clone()
    getattr(copy, f"{op}_")(*rest)
    return copy


mode("operator", wrap=lambda op, operands, call: OPERATORS[op](*operands), ops=OPERATORS, gradients="outside")
mode(
    "inplace",
    wrap=lambda op, operands, call: in_place(op, operands, call()),
    ops=[op for op in _IN_PLACE.split() if hasattr(paddle.Tensor, f"{op}_")],
    gradients="outside",
    refusals={NO_SUCH_FORM: NO_SUCH_FORM},
)
