from typing import Any

import paddle.nn.functional as F

from .. import bind
from . import VERSION
from ._kernels import needs_kernels


def attention(query: Any, key: Any, value: Any, attn_bias: Any, attn_mask: Any, **options: Any) -> Any:
    """Paddle has the positions before the heads."""
    axes = [0, 2, 1, 3] if query.ndim == 4 else [1, 0, 2]
    operands = (operand.transpose(axes) for operand in (query, key, value))
    mask = attn_mask if attn_bias is None else attn_bias
    return F.scaled_dot_product_attention(*operands, mask, **options).transpose(axes)


if VERSION >= (3, 3):
    bind(scaled_dot_product_attention=attention)
    needs_kernels(scaled_dot_product_attention="matmul softmax")
