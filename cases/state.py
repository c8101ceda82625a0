"""Optimisers, running statistics and gradient clipping."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from opconform.cases._running_error import RunningError
from opconform.cases.kit import HALVES, Args, Conditioned, Draw, Exact, Op, op
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference import state as reference
from opconform.reference.base import Array

# A NaN or an infinity leaves nothing to check in the elements that it reaches, so a few of them are enough.
_NEEDLESS = ("nan rows", "+inf rows", "-inf rows", "wide", "negative", "boundaries")
_NEEDLESS_WITHOUT_SUMS = (*_NEEDLESS, "zero rows", "offset", "positive")
_KERNELS = ["plain", "multi_tensor", "fused"]
# Decays far from 1 keep the bias corrections well conditioned, and so make the bound sharp.
_BETAS = [(0.9, 0.999), (0.5, 0.75), (0.0, 0.9)]
_DECAYS = [0.0, 0.1]


def _sequence(d: Draw, most_steps: int) -> tuple[Array, Array]:
    shape = d.shape(max_rank=5, most=70_100)
    return d.array(shape), d.array(((2, 1, *range(3, most_steps + 1))[d.integer(0, most_steps - 1)], *shape))


def _optimiser(
    function: Callable[..., Array], *, most_steps: int = 4, fused: bool = False, **options: Sequence[Any]
) -> Op:
    def generate(d: Draw, nesterov: bool = False, **chosen: Any) -> Args:
        param, grads = _sequence(d, most_steps)
        chosen |= dict(nesterov=True) if nesterov and chosen["momentum"] else {}
        return dict(param=param, grads=grads, lr=d.choice([0.5, 0.1, 0.03, 1e-3]), **chosen)

    return op(
        function,
        RunningError(),
        options=dict(weight_decay=_DECAYS, kernel=_KERNELS[: 2 + fused]) | options,
        without=_NEEDLESS_WITHOUT_SUMS,
        longdouble=False,
    )(generate)


sgd = _optimiser(reference.sgd, fused=True, momentum=[0.0, 0.9, 0.3], nesterov=[False, True])
adam = _optimiser(reference.adam, fused=True, betas=_BETAS, eps=[1e-8, 0.1], amsgrad=[False, True])
adamw = _optimiser(reference.adamw, fused=True, betas=_BETAS, eps=[1e-8, 0.1], amsgrad=[False, True])
adamax = _optimiser(reference.adamax, betas=_BETAS, eps=[1e-8, 0.1])
nadam = _optimiser(reference.nadam, betas=_BETAS, eps=[1e-8, 0.1], momentum_decay=[0.004, 2.0])
# The adaptive branch starts at the sixth step at the soonest.
radam = _optimiser(reference.radam, most_steps=8, betas=[*_BETAS[::2], (0.5, 0.875)], eps=[1e-8, 0.1])
adagrad = _optimiser(
    reference.adagrad, fused=True, lr_decay=[0.0, 0.3], eps=[1e-10, 0.1], initial_accumulator_value=[0.0, 0.2]
)
adadelta = _optimiser(reference.adadelta, rho=[0.9, 0.5], eps=[1e-6, 0.1])
rmsprop = _optimiser(
    reference.rmsprop, alpha=[0.99, 0.6], eps=[1e-8, 0.1], momentum=[0.0, 0.9], centered=[False, True]
)


@op(
    reference.soft_update,
    RunningError(),
    options=dict(tau=[0.005, 0.3, 0.9]),
    without=_NEEDLESS_WITHOUT_SUMS,
    longdouble=False,
)
def soft_update(d: Draw, tau: float) -> Args:
    target, sources = _sequence(d, 4)
    return dict(target=target, sources=sources, tau=tau)


@op(
    reference.batch_norm_statistics,
    RunningError(sums=True),
    options=dict(mode=["training", "training", "inference", "frozen"], momentum=[0.1, 0.9, 0.0, 1.0]),
    without=_NEEDLESS,
    longdouble=False,
    triggers={"a batch has fewer than four axes": lambda batches, **_: batches.ndim < 5},
    # Mixed-precision training keeps the statistics in float32.
    result_dtype=lambda dtype, **_: "float32" if dtype in HALVES else dtype,
)
def batch_norm_statistics(d: Draw, mode: str, momentum: float) -> Args:
    shape = d.shape(2, 5, least=1, most=70_100)
    if math.prod(shape) == shape[1]:
        shape = (2, *shape[1:])
    batches, mean, var = d.array((d.integer(1, 3), *shape)), d.array(shape[1:2]), np.abs(d.array(shape[1:2]))
    if d.dtype in HALVES:
        mean, var = mean.astype(np.float32), var.astype(np.float32)
    return dict(
        batches=batches,
        running_mean=mean,
        running_var=var,
        momentum=momentum,
        training=mode != "inference",
        frozen=mode == "frozen",
    )


def _gradients(d: Draw, least: int = 1) -> list[Array]:
    shapes = [d.shape(max_rank=5, least=least, most=70_100), (3,), (2, 5)][: d.integer(1, 3)]
    return [d.array(shape) for shape in d.permutation(shapes)]


_NORM = Conditioned(ulps=2, terms=lambda grads, **_: sum(grad.size for grad in grads), stored=True, nudges=2)
# Limits below and above the usual norm, so that gradients are both scaled and left alone.
_MAX_NORMS = [0.5, 0.01, 30.0]


def _leaves_range(dtype: str) -> Callable[..., bool]:
    """Whether a norm that adds up unscaled powers overflows in that dtype, or loses terms to underflow."""
    limits = FORMAT[dtype]

    def test(grads: list[Array], norm_type: float = 2.0, **_: Any) -> bool:
        sizes = np.abs(np.concatenate([grad.ravel() for grad in grads]))
        powers = sizes[np.isfinite(sizes) & (sizes > 0)] ** norm_type
        if norm_type == math.inf or not powers.size:
            return False
        return not limits.tiny < powers.mean() <= powers.sum() < limits.max / 2

    return test


def _scale_underflows(dtype: str) -> Callable[..., bool]:
    def test(grads: list[Array], max_norm: float, norm_type: float = 2.0, **_: Any) -> bool:
        norm = reference.clip_grad_norm(grads, max_norm=max_norm, norm_type=norm_type)[0]
        return bool(norm > min(max_norm, 1) / FORMAT[dtype].tiny)

    return test


_RANGES = {
    words.format(dtype): test(dtype)
    for words, test in (
        ("the norm's terms leave the range of {}", _leaves_range),
        ("the scale underflows in {}", _scale_underflows),
    )
    for dtype in ("float16", "float32", "float64")
}


@op(
    reference.clip_grad_norm,
    _NORM,
    power="norm_type",
    options=dict(max_norm=_MAX_NORMS, norm_type=[2.0, 1.0, math.inf, 3.0]),
    triggers=_RANGES,
    without=_NEEDLESS,
)
def clip_grad_norm(d: Draw, max_norm: float, norm_type: float) -> Args:
    return dict(grads=_gradients(d), max_norm=max_norm, norm_type=norm_type)


@op(
    reference.clip_by_norm,
    _NORM,
    fewest_cases=420,  # only Paddle has it, and not in half precision
    options=dict(max_norm=_MAX_NORMS, jointly=[True, False]),
    triggers=_RANGES,
    without=_NEEDLESS,
)
def clip_by_norm(d: Draw, max_norm: float, jointly: bool) -> Args:
    return dict(grads=_gradients(d), max_norm=max_norm, jointly=jointly)


@op(
    reference.clip_grad_value,
    Exact(),
    options=dict(clip_value=[0.5, 0.1, 5.0]),
    without=_NEEDLESS_WITHOUT_SUMS,
)
def clip_grad_value(d: Draw, clip_value: float) -> Args:
    return dict(grads=_gradients(d, least=0), clip_value=clip_value)
