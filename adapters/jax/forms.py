"""JAX's other way to call an op."""

from .. import mode
from ..operators import OPERATORS

mode("operator", wrap=lambda op, operands, call: OPERATORS[op](*operands), ops=OPERATORS, gradients="outside")
