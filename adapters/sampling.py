"""The samples that the binding of a random op returns. Scripts include these functions."""

from collections.abc import Callable
from typing import Any


def samples(reseed: Callable[[int], Any], draw: Callable[[], Any], seed: int, calls: int) -> list[Any]:
    """Those of successive calls, then one after the same seed again, and one after the next seed."""
    drawn = []
    for start, count in ((seed, calls), (seed, 1), (seed + 1, 1)):
        reseed(start)
        drawn += [draw() for _ in range(count)]
    return drawn


def dropout_samples(
    reseed: Callable[[int], Any],
    drop: Callable[[Any], Any],
    gradients: Callable[..., Any],
    x: Any,
    seed: int,
    calls: int,
) -> list[Any]:
    """Then one more result, and its gradient with x for the cotangent."""
    drawn = samples(reseed, lambda: drop(x), seed, calls)
    (result,), (gradient,) = gradients(lambda x: [drop(x)], [x], [x])
    return [*drawn, result, gradient]
