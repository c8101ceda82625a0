import torch.nn.functional as F

from .. import bind, overflows, unsupported
from . import VERSION

bind(
    scaled_dot_product_attention=lambda query, key, value, attn_bias, attn_mask, enable_gqa, **options: (
        F.scaled_dot_product_attention(
            query,
            key,
            value,
            attn_mask if attn_bias is None else attn_bias,
            **options,
            **({"enable_gqa": True} if enable_gqa else {}),
        )
    )
)
if VERSION < (2, 5):
    unsupported(
        "scaled_dot_product_attention",
        when=lambda enable_gqa, **_: enable_gqa,
        reason="there is no enable_gqa",
    )
overflows(
    "scaled_dot_product_attention", source="PyTorch's note on numerical accuracy, under Extremal values"
)
