"""Attention over (..., heads, positions, features) arrays."""

from typing import Any

import numpy as np

from opconform.reference.base import Array, Mask, gradient_of


def _for_each_head(shared: Array, query: Array) -> Array:
    return shared.repeat(query.shape[-3] // shared.shape[-3], -3)


def _for_shared_heads(terms: Array, shared: Array) -> Array:
    """The adjoint of `_for_each_head`."""
    *batch, heads, length, width = shared.shape
    return terms.reshape(*batch, heads, terms.shape[-3] // heads, length, width).sum(-3)


def _scale(query: Array, scale: float | None) -> Any:
    return 1 / np.sqrt(query.dtype.type(query.shape[-1])) if scale is None else scale


def _visible(
    query: Array, key: Array, attn_bias: Array | None, attn_mask: Mask | None, is_causal: bool
) -> Array:
    """Which keys each query attends to."""
    shape = (*query.shape[:-1], key.shape[-2])
    if (attn_bias is not None) + (attn_mask is not None) + is_causal > 1:
        raise ValueError("give at most one of attn_bias, attn_mask and is_causal")
    given = attn_mask if attn_bias is None else attn_bias != -np.inf
    if given is not None and given.ndim < 2:
        raise ValueError("a mask needs an axis for the queries and one for the keys")
    return np.broadcast_to(
        np.tri(*shape[-2:], dtype=np.bool_) if is_causal else True if given is None else given, shape
    )


def _log_weights(
    query: Array,
    key: Array,
    attn_bias: Array | None,
    attn_mask: Mask | None,
    is_causal: bool,
    scale: float | None,
) -> Array:
    scores = query @ _for_each_head(key, query).swapaxes(-1, -2) * _scale(query, scale)
    scores = scores if attn_bias is None else scores + attn_bias
    scores = np.where(_visible(query, key, attn_bias, attn_mask, is_causal), scores, -np.inf)
    top = scores.max(-1, keepdims=True)
    shifted = scores - np.where(top == -np.inf, 0, top)
    return shifted - np.log(np.exp(shifted).sum(-1, keepdims=True) + (top == -np.inf))


def scaled_dot_product_attention(
    query: Array,
    key: Array,
    value: Array,
    attn_bias: Array | None = None,
    attn_mask: Mask | None = None,
    *,
    is_causal: bool = False,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Array:
    """softmax(scale * query @ key^T + attn_bias) @ value, where `scale` defaults to 1 / sqrt(features).

    A query sees the keys where `attn_mask` is true, or with `is_causal` those up to its own position.
    One that sees none gives zeros. With `enable_gqa`, consecutive query heads share a key and value head.
    """
    if query.ndim < 3 or 0 in (*query.shape[-3:], *key.shape[-3:], value.shape[-1]):
        raise ValueError("heads, positions and features must not be empty")
    if key.shape[:-1] != value.shape[:-1] or key.ndim != query.ndim or key.shape[:-3] != query.shape[:-3]:
        raise ValueError("keys and values must match, and have the batch of the queries")
    if query.shape[-3] % key.shape[-3] or not (enable_gqa or query.shape[-3] == key.shape[-3]):
        raise ValueError("the keys' heads must equal the queries', or with enable_gqa divide them")
    weights = np.exp(_log_weights(query, key, attn_bias, attn_mask, is_causal, scale))
    return weights @ _for_each_head(value, query)


def _from_scores(
    of_scores: Array, weights: Array, grad: Array, query: Array, key: Array, value: Array, scale: Any
) -> tuple[Array, ...]:
    """The gradients of the query, the key, the value and the bias, given that of the scores."""
    return (
        of_scores @ _for_each_head(key, query) * scale,
        _for_shared_heads(of_scores.swapaxes(-1, -2) @ query * scale, key),
        _for_shared_heads(weights.swapaxes(-1, -2) @ grad, value),
        of_scores,
    )


@gradient_of(scaled_dot_product_attention)
def _(
    grad: Array, query: Array, key: Array, value: Array, *, enable_gqa: bool, **masking: Any
) -> tuple[Array, ...]:
    weights = np.exp(_log_weights(query, key, **masking))
    of_weights = grad @ _for_each_head(value, query).swapaxes(-1, -2)
    of_scores = weights * (of_weights - (weights * of_weights).sum(-1, keepdims=True))
    return _from_scores(of_scores, weights, grad, query, key, value, _scale(query, masking["scale"]))
