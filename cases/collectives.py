"""Ops on two ranks."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases import normalization
from opconform.cases.kit import ALL, FLOATS, Accumulating, Args, Conditioned, Draw, Exact, Op, op
from opconform.cases.kit.values import kinds_for
from opconform.reference import collectives as reference
from opconform.reference.activations import softmax
from opconform.reference.base import Array

_FORMS = [False, True]


def _all_but(*kinds: str) -> tuple[str, ...]:
    """A call on two ranks costs many times one on a single rank, so each op picks the kinds that matter."""
    return tuple({kind for dtype in ALL for kind in kinds_for(dtype)} - set(kinds))


def _pair(d: Draw, shape: tuple[int, ...]) -> list[Array]:
    return [d.array(shape), d.array(shape)]


@op(
    reference.broadcast,
    Exact(),
    dtypes=(*FLOATS[:3], "int64", "bool"),
    options=dict(root=[0, 1], traceable=_FORMS),
    without=_all_but("nan", "limits"),
)
def broadcast(d: Draw, **options: Any) -> Args:
    return dict(xs=_pair(d, d.shape(most=70_100)), **options)


def _shares_a_tie(actual: Any, grad: Any, eps: float, xs: list[Array], reduction: str, **_: Any) -> Array:
    """Where both ranks hold the maximum, they may split its cotangent in any way."""
    parts = grad if isinstance(grad, list) else [grad]
    scattered = parts[0].shape != xs[0].shape
    due = np.concatenate(parts) if scattered else sum(parts)
    rounding = 4 * eps * (np.abs(due) if scattered else sum(map(np.abs, parts)))
    whole = np.abs(actual[0] + actual[1] - due) <= rounding
    one_sign = np.abs(actual[0]) + np.abs(actual[1]) <= np.abs(due) + rounding
    return (reduction == "max") & (xs[0] == xs[1]) & whole & one_sign


def _reducing(function: Callable[..., Any], *, scatters: bool = False, **options: Any) -> Op:
    def generate(d: Draw, reduction: str, **chosen: Any) -> Args:
        shape = d.shape(min_rank=int(scatters), most=70_100)
        shape = (2 * shape[0], *shape[1:]) if scatters else shape
        reduction = "sum" if reduction == "mean" and not d.floating else reduction
        return dict(xs=_pair(d, shape), reduction=reduction, **chosen)

    return op(
        function,
        Accumulating(),
        gradient_accuracy=Exact().for_gradient(),
        dtypes=(*FLOATS, "int64"),
        options=dict(reduction=["sum", "mean", "max"], traceable=_FORMS, **options),
        without=_all_but("nan", "ties", "huge", "big"),
        accepts_gradient=_shares_a_tie,
    )(generate)


reduce = _reducing(reference.reduce, root=[0, 1])
all_reduce = _reducing(reference.all_reduce)
reduce_scatter = _reducing(reference.reduce_scatter, scatters=True)

_OF_BATCH: Args = dict(
    weight=None, bias=None, running_mean=None, running_var=None, training=True, frozen=False
)


def _normalised_sizes(xs: list[Array], eps: float) -> tuple[Array, ...]:
    return tuple(np.split(normalization._magnitude(np.concatenate(xs), eps=eps, **_OF_BATCH), 2))


def _normalised_gradient_sizes(grads: list[Array], xs: list[Array], eps: float) -> tuple[Array, ...]:
    whole = np.concatenate(grads), np.concatenate(xs)
    return tuple(np.split(normalization._gradient_magnitudes(*whole, eps=eps, **_OF_BATCH)[0], 2))


def _per_channel(xs: list[Array], **_: Any) -> int:
    return 2 * xs[0][:, 0].size


@op(
    reference.sync_batch_norm,
    Conditioned(ulps=4, terms=_per_channel, magnitude=_normalised_sizes),
    gradient_accuracy=Conditioned(ulps=4, terms=_per_channel, magnitude=_normalised_gradient_sizes),
    dtypes=FLOATS[:2],
    options=dict(eps=[1e-5, 0.3]),
    without=_all_but("nan"),
    valid=lambda xs, **_: xs[0].size,
    domain="input that is not empty",
    thrifty=30,
)
def sync_batch_norm(d: Draw, eps: float) -> Args:
    batch, *rest = d.shape(2, 4, least=1, most=300)
    return dict(xs=_pair(d, (max(batch, 2), *rest)), eps=eps)


def _centred(logits: list[Array], **_: Any) -> Args:
    largest = np.concatenate(logits, 1).max(1, keepdims=True)
    return dict(logits=[shard - largest for shard in logits])


def _probabilities_and_labels(grad: Array, logits: list[Array], labels: Array) -> tuple[Array, ...]:
    """The gradient is their difference."""
    whole = np.concatenate(logits, 1)
    sizes = softmax(whole, axis=1) + (labels[:, None] == np.arange(whole.shape[1]))
    return tuple(np.split(np.abs(grad)[:, None] * sizes, 2, 1))


_OF_LOGITS: Args = dict(ulps=3, terms=lambda logits, **_: 2 * logits[0].shape[1], centre=_centred)


@op(
    reference.sharded_cross_entropy,
    # The sum under the logarithm is at least 1, and is rounded as such.
    Conditioned(magnitude=lambda **_: 1.0, **_OF_LOGITS),
    gradient_accuracy=Conditioned(magnitude=_probabilities_and_labels, **_OF_LOGITS),
    dtypes=FLOATS[:2],
    without=_all_but("wide", "offset", "negative"),
    thrifty=24,
)
def sharded_cross_entropy(d: Draw) -> Args:
    rows, classes = d.dims(2, least=(1, 2), most=(9, 70_100))
    return dict(logits=_pair(d, (rows, classes)), labels=d.indices((rows,), 2 * classes))


def _near_the_kink(x: Array, first: Array, **_: Any) -> bool:
    return bool((np.abs(x @ first) < 1e-6 * (np.abs(x) @ np.abs(first))).any())


@op(
    reference.two_stage_model,
    Accumulating(),
    dtypes=FLOATS[:2],
    without=_all_but("zeros", "wide", "positive"),
    undefined_gradient=_near_the_kink,
    thrifty=24,
)
def two_stage_model(d: Draw) -> Args:
    rows, inputs, hidden, outputs = d.dims(4, least=(2, 1, 2, 1), most=(300, 20, 300, 20))
    return dict(x=d.array((rows, inputs)), first=d.array((inputs, hidden)), second=d.array((hidden, outputs)))
