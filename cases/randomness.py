"""Random draws."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform.cases import _sample_measures as measures
from opconform.cases._frequency_bound import Frequencies
from opconform.cases.kit import ALL, FLOATS, HALVES, Args, Draw, Op, op
from opconform.cases.kit.values import Shape, kinds_for
from opconform.reference import randomness as reference

_KINDS = {kind for dtype in ALL for kind in kinds_for(dtype)}
_VERY_MANY = 1 << 17
"""Elements, which show a bias of one in a hundred."""
_MANY_CALLS = 400
"""Small samples can take other code, whose distribution shows only over many calls."""
_SHAPE_TRIGGERS = {
    "the shape has no axes": lambda shape, **_: not shape,
    "the shape has no elements": lambda shape, **_: 0 in shape,
}


def _random(
    function: Callable[..., Any], accuracy: Frequencies, *, kinds: Sequence[str] = (), **fields: Any
) -> Callable[[Callable[..., Args]], Op]:
    outputs = len(function.__annotations__["return"]._fields)

    def declare(generate: Callable[..., Args]) -> Op:
        def seeded(d: Draw, **options: Any) -> Args:
            return generate(d, **options) | dict(seed=int(d.rng.integers(2**31 - 1)))

        return op(
            function,
            accuracy,
            without=tuple(_KINDS - set(kinds)),
            longdouble=False,
            result_dtype=lambda dtype, /, **_: (dtype, *["float32"] * (outputs - 1)),
            **fields,
        )(seeded)

    return declare


def _shape(d: Draw, **limits: Any) -> Shape:
    """Long ones grow further, unless half precision would blur what they show."""
    shape = d.shape(most=70_100, **limits)
    return (max(shape), 8) if "long" in d.kinds and d.dtype not in HALVES else shape


@_random(
    reference.dropout,
    Frequencies(),
    kinds=["negative", "wide"],
    options=dict(p=[0.5, 0.1, 0.9, 0.0, 1.0], training=[True, True, False]),
    measure=measures.measure_dropout,
    accepts=measures.is_dropped,
    # Only then does a zero tell that an element was dropped.
    valid=lambda x, **_: (np.isfinite(x) & (np.abs(x) >= 0.25)).all(),
    domain="finite values of at least 0.25 in size",
    rejects={"p is above 1": lambda **_: dict(p=1.5, training=True)},
    examples=[
        dict(x=np.ones(_VERY_MANY, np.float32), p=0.3),
        dict(x=np.ones(7, np.float32), p=0.3, calls=_MANY_CALLS),
    ],
)
def dropout(d: Draw, p: float, training: bool) -> Args:
    x = d.array(_shape(d)).astype(float)
    return dict(x=d.cast(x + np.copysign(0.25, x)), p=p, training=training)


@_random(
    reference.normal,
    Frequencies(lambda mean, std, **_: 1 + abs(mean) / std),
    options=dict(moments=[(0.0, 1.0), (3.0, 2.0), (0.0, 1.0), (-0.25, 0.1)]),
    measure=measures.measure_normal,
    accepts=measures.is_finite,
    triggers=_SHAPE_TRIGGERS,
    examples=[dict(shape=(_VERY_MANY,)), dict(shape=(7,), calls=_MANY_CALLS)],
)
def normal(d: Draw, moments: tuple[float, float]) -> Args:
    return dict(shape=_shape(d), mean=moments[0], std=moments[1], dtype=d.dtype)


@_random(
    reference.uniform,
    Frequencies(lambda low, high, **_: 1 + max(-low, high) / (high - low)),
    options=dict(interval=[(0.0, 1.0), (-1.0, 1.0), (2.0, 7.0), (-0.375, -0.125)]),
    measure=measures.measure_uniform,
    accepts=measures.is_in_interval,
    triggers=_SHAPE_TRIGGERS,
    examples=[dict(shape=(_VERY_MANY,)), dict(shape=(7,), calls=_MANY_CALLS)],
)
def uniform(d: Draw, interval: tuple[float, float]) -> Args:
    return dict(shape=_shape(d), low=interval[0], high=interval[1], dtype=d.dtype)


@_random(
    reference.randperm,
    Frequencies(counted=1 / 3),
    dtypes=("int32", "int64"),
    options=dict(calls=[2, 3, 6]),
    measure=measures.measure_randperm,
    accepts=measures.is_permutation,
    examples=[dict(n=_VERY_MANY), dict(n=2, calls=_MANY_CALLS)],
)
def randperm(d: Draw, calls: int) -> Args:
    return dict(n=d.dims(1, most=70_100)[0], dtype=d.dtype, calls=calls)


@_random(
    reference.bernoulli,
    Frequencies(),
    kinds=["zeros", "ties"],
    options=dict(probs=["any", "small", "equal"]),
    measure=measures.measure_bernoulli,
    accepts=measures.is_mask,
    examples=[
        dict(probs=np.full(_VERY_MANY, 0.3, np.float32)),
        dict(probs=np.full(7, 0.3, np.float32), calls=_MANY_CALLS),
    ],
)
def bernoulli(d: Draw, probs: str) -> Args:
    sizes = np.abs(d.array(_shape(d)).astype(float))
    chances = np.minimum(sizes / (sizes.mean() * 2 + 1e-3 if sizes.size else 1), 1)
    if probs == "equal":
        return dict(probs=d.cast(np.full(sizes.shape, d.rng.random())))
    return dict(probs=d.cast(chances / 50 if probs == "small" else chances))


@_random(
    reference.categorical,
    Frequencies(lambda weights, **_: weights.shape[1]),
    kinds=["zeros", "ties", "positive"],
    dtypes=FLOATS[:2],
    options=dict(classes=[2, 5, 33], normalised=[True, False]),
    measure=measures.measure_categorical,
    accepts=measures.has_weight,
    examples=[
        dict(weights=np.array([[0.1, 0.2, 0.3, 0.4]], np.float32), count=_VERY_MANY),
        # One class at a time takes another algorithm.
        dict(weights=np.array([[0.1, 0.9], [0.7, 0.3]], np.float32), count=1, calls=_MANY_CALLS),
    ],
)
def categorical(d: Draw, classes: int, normalised: bool) -> Args:
    weights = np.abs(d.array((d.integer(1, 3), classes)))
    weights[~weights.any(1), -1] = 1
    weights = weights / weights.sum(1, keepdims=True) if normalised else weights
    return dict(weights=weights, count=d.dims(1, least=1, most=70_100)[0])
