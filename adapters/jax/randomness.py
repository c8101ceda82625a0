from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp

from .. import bind, unsupported
from ..sampling import samples


def with_keys(draw: Callable[[Any], Any], seed: int, calls: int) -> list[Any]:
    """JAX has no global generator: each call takes a key that is split off the last."""
    keys: list[Any] = []

    def split_and_draw() -> Any:
        rest, key = jax.random.split(keys.pop())
        keys.append(rest)
        return draw(key)

    return samples(lambda seed: keys.append(jax.random.key(seed)), split_and_draw, seed, calls)


bind(
    normal=lambda shape, mean, std, dtype, **plan: with_keys(
        lambda key: jax.random.normal(key, shape, dtype), **plan
    ),
    uniform=lambda shape, low, high, dtype, **plan: with_keys(
        lambda key: jax.random.uniform(key, shape, dtype, low, high), **plan
    ),
    randperm=lambda n, dtype, **plan: with_keys(
        lambda key: jax.random.permutation(key, jnp.arange(n, dtype=dtype)), **plan
    ),
    bernoulli=lambda probs, **plan: with_keys(
        lambda key: jax.random.bernoulli(key, probs).astype(probs.dtype), **plan
    ),
    categorical=lambda weights, count, **plan: with_keys(
        lambda key: jax.random.categorical(key, jnp.log(weights)[:, None], shape=(len(weights), count)),
        **plan,
    ),
)
unsupported(
    "normal", when=lambda mean, std, **_: (mean, std) != (0, 1), reason="jax.random.normal has no mean or std"
)
unsupported("dropout", reason="JAX leaves dropout to the libraries that are built on it")
