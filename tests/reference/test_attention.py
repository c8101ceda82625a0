import numpy as np
import pytest
from scipy.special import softmax

from opconform.reference import scaled_dot_product_attention

QUERY, KEY, VALUE, BIAS = map(np.random.default_rng(0).random, [(4, 3, 9), (2, 5, 9), (2, 5, 2), (3, 5)])
MASK = BIAS > 0.3


@pytest.mark.parametrize(
    ("masking", "added"),
    [
        ({}, np.zeros((3, 5))),
        (dict(attn_bias=BIAS), BIAS),
        (dict(attn_mask=MASK), np.where(MASK, 0, -np.inf)),
        (dict(is_causal=True), np.triu(np.full((3, 5), -np.inf), 1)),
    ],
)
def test_matches_a_loop(masking, added):
    result = scaled_dot_product_attention(QUERY, KEY, VALUE, enable_gqa=True, **masking)
    for head, row in np.ndindex(4, 3):
        weights = softmax(KEY[head // 2] @ QUERY[head, row] / 3 + added[row])
        np.testing.assert_allclose(result[head, row], weights @ VALUE[head // 2])
