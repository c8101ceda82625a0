"""Attention."""

from functools import partial
from typing import Any

import numpy as np

from opconform.cases._attention_accuracy import Attended, score_sizes
from opconform.cases.kit import Args, Draw, op
from opconform.reference import attention as reference
from opconform.reference.attention import _for_each_head, _log_weights, _visible
from opconform.reference.base import Array


def _has_non_finite(array: Array, axes: Any) -> Any:
    return ~np.isfinite(array).all(axes, keepdims=True)


def _has_no_one_answer(
    query: Array, key: Array, value: Array, enable_gqa: bool, scale: Any, **masking: Any
) -> Array:
    """Rows that see no key, and results that depend on whether a kernel skips a weight of zero."""
    logs = _log_weights(query, key, scale=scale, **masking)
    blind = (logs == -np.inf).all(-1, keepdims=True)
    if all(np.isfinite(array).all() for array in (query, key, value)):
        return blind
    odd_query, odd_key = (_has_non_finite(array, -1) for array in (query, _for_each_head(key, query)))
    hidden = ~_visible(query, key, **masking) & (odd_query | odd_key.swapaxes(-1, -2))
    faint = 1.0 * ~(logs > np.log(2.0**-14)) * ~np.isnan(logs)
    return (
        blind | hidden.any(-1, keepdims=True) | (faint @ _for_each_head(1.0 * ~np.isfinite(value), query) > 0)
    )


def _in_head_with_non_finite(query: Array, key: Array, value: Array, **_: Any) -> dict[str, Array]:
    """The backward pass multiplies every operand by weights that may be zero."""
    query_heads, *shared = (_has_non_finite(array, (-2, -1)) for array in (query, key, value))
    heads = query_heads | _for_each_head(shared[0] | shared[1], query)
    groups = reference._for_shared_heads(heads, shared[0]) > 0
    return dict(query=heads, attn_bias=heads, key=groups, value=groups)


def _has_score_terms(size: float, /, **args: Any) -> Any:
    return (score_sizes(**args) >= size).any(-1, keepdims=True)


def _bias(d: Draw, shape: tuple[int, ...], masking: bool) -> Array:
    """Users hide keys with -inf, or with a large negative number."""
    hidden = d.choice([-np.inf, -1e4]) * np.ones(shape)
    return d.cast(np.where(_mask(d, shape), d.array(shape), hidden)) if masking else d.array(shape)


def _mask(d: Draw, shape: tuple[int, ...]) -> Array:
    """Nearly every query sees a key."""
    mask = d.mask(shape)
    if d.rng.random() < 0.9:
        np.put_along_axis(mask, d.indices((*shape[:-1], 1), shape[-1]), True, -1)
    return mask


@op(
    reference.scaled_dot_product_attention,
    Attended(),
    options=dict(masking=["none", "causal", "mask", "bias"], scale=[None, 1.0, 0.3], grouped=[False, True]),
    undefined=_has_no_one_answer,
    undefined_gradient=_in_head_with_non_finite,
    triggers={
        "a weight is below exp(-64)": lambda value, enable_gqa, **args: (_log_weights(**args) < -64).any(
            -1, keepdims=True
        ),
        "the terms of a score add up to 1000 or more": partial(_has_score_terms, 1000),
        "the terms of a score add up to 2^20 or more": partial(_has_score_terms, 2**20),
    },
    rejects={
        "queries and keys differ in their features": lambda key, **_: dict(
            key=np.concatenate([key, key[..., :1]], -1)
        ),
        "there are more values than keys": lambda value, **_: (
            dict(value=np.concatenate([value, value[..., :1, :]], -2)) if value.shape[-2] > 1 else None
        ),
    },
)
def scaled_dot_product_attention(d: Draw, masking: str, scale: float | None, grouped: bool) -> Args:
    batch, heads, queries, keys, features = d.dims(5, least=[0, 1, 1, 1, 1], most=[9, 18, 1100, 1100, 140])
    if max(batch, heads, queries, keys, features) <= 3:
        keys, features = keys + d.integer(0, 3) * (keys > 1), features + d.integer(0, 5) * (features > 1)
    if keys < 40 and d.boolean():
        queries = keys
    # Fused kernels take only a batch of heads whose values are as wide as their keys.
    leading = () if d.choice([False] * 5 + [True]) and batch else (batch,)
    width = d.choice([features, features, features, d.integer(1, 4)])
    query_heads = heads * (d.integer(2, 3) if grouped else 1)
    scores = (*d.broadcastable((*leading, query_heads)), d.choice([queries, queries, 1]), keys)
    return dict(
        query=d.array((*leading, query_heads, queries, features)),
        key=d.array((*leading, heads, keys, features)),
        value=d.array((*leading, heads, keys, width)),
        attn_bias=_bias(d, scores, d.boolean()) if masking == "bias" else None,
        attn_mask=_mask(d, scores) if masking == "mask" else None,
        is_causal=masking == "causal",
        scale=scale,
        enable_gqa=grouped,
    )
