"""The ops that Python's operators stand for, on any framework's tensors."""

import operator
from collections.abc import Callable
from typing import Any

OPERATORS: dict[str, Callable[..., Any]] = dict(
    abs=operator.abs,
    negative=operator.neg,
    add=operator.add,
    subtract=operator.sub,
    multiply=operator.mul,
    divide=operator.truediv,
    floor_divide=operator.floordiv,
    remainder=operator.mod,
    pow=operator.pow,
    matmul=operator.matmul,
    equal=operator.eq,
    not_equal=operator.ne,
    less=operator.lt,
    less_equal=operator.le,
    greater=operator.gt,
    greater_equal=operator.ge,
    bitwise_and=operator.and_,
    bitwise_or=operator.or_,
    bitwise_xor=operator.xor,
    bitwise_invert=operator.invert,
    bitwise_left_shift=operator.lshift,
)
