"""Policy distributions, policy losses and value targets."""

from typing import Any

import numpy as np

from opconform.cases._losses import BAD_REDUCTION
from opconform.cases._model_losses import MODERATE, Rounded
from opconform.cases.kit import NON_FINITE, Args, Draw, bad_broadcast, op
from opconform.reference import reinforcement as reference
from opconform.reference._reduction import REDUCTIONS, per_loss, reduced
from opconform.reference.activations import log_softmax
from opconform.reference.base import Array, Index


def _surrogate_sizes(reduction: str, **args: Any) -> Array:
    return reduced(np.abs(reference.ppo_clip_loss(**args, reduction="none")), reduction)


def _jumps_at_clip(
    eps: float,
    grad: Array,
    log_probs: Array,
    old_log_probs: Array,
    advantages: Array,
    clip: float,
    reduction: str,
) -> Array:
    ratio = np.exp(log_probs - old_log_probs)
    # At either end the two surrogates tie, and frameworks differ on the slope of `clip` there.
    at_clip = np.abs(np.abs(ratio - 1) - clip) <= 4 * eps
    return at_clip * np.abs(per_loss(grad, ratio.size, reduction) * ratio * advantages) * (1 + 8 * eps)


@op(
    reference.ppo_clip_loss,
    # The exponential magnifies the rounding of the log-ratio.
    Rounded(6, terms=lambda log_probs, **_: log_probs.size, magnitude=_surrogate_sizes),
    gradient_accuracy=Rounded(6, slack=_jumps_at_clip),
    options=dict(policy=["moved", "at the clip", "same"], clip=[0.2, 0.5], reduction=REDUCTIONS),
    rejects=BAD_REDUCTION | bad_broadcast("advantages"),
    **MODERATE,
)
def ppo_clip_loss(d: Draw, policy: str, clip: float, reduction: str) -> Args:
    shape = d.shape()
    log_probs = d.cast(-np.abs(d.array(shape)))
    log_ratios = {
        "moved": d.rng.normal(0, 0.6, shape),
        "at the clip": np.log1p(clip * d.rng.choice([1, -1, 0.99, -0.99, 1.01, -1.01], shape)),
        "same": 0,  # the first step after each rollout
    }[policy]
    old = d.cast(np.minimum(log_probs - log_ratios, 0))
    return dict(
        log_probs=log_probs, old_log_probs=old, advantages=d.array(shape), clip=clip, reduction=reduction
    )


def _reward_and_value(q1: Array, q2: Array, rewards: Array, dones: Array, gamma: float) -> Array:
    return np.abs(rewards) + np.abs(gamma * (1 - dones) * np.minimum(q1, q2))


@op(
    reference.twin_critic_target,
    Rounded(2, magnitude=_reward_and_value),
    options=dict(gamma=[0.99, 0.5, 1.0]),
    rejects=bad_broadcast("rewards"),
    **MODERATE,
)
def twin_critic_target(d: Draw, gamma: float) -> Args:
    shape = d.shape()
    q1, q2, rewards = (d.array(shape) for _ in range(3))
    return dict(q1=q1, q2=q2, rewards=rewards, dones=d.cast(d.mask(shape)), gamma=gamma)


def _policy(d: Draw, form: str) -> tuple[Array, Index]:
    """Logits, and an action for each row that is not masked."""
    *batch, count = d.shape(min_rank=1, max_rank=5)
    logits, actions = d.array((*batch, max(count, 1))), d.indices(tuple(batch), count)
    if form == "masked":
        others = np.arange(logits.shape[-1]) != actions[..., None]
        logits = np.where(others & (d.rng.random(logits.shape) < 0.4), d.cast(-np.inf), logits)
    return np.abs(logits) if form == "positive" else logits, actions


def _logs(logits: Array) -> tuple[Array, Array]:
    """The probabilities, and the relative error of each in ulps."""
    logs = log_softmax(logits)
    # A probability may underflow, so none counts as smaller than float32 holds in full.
    return np.maximum(np.exp(logs), 1e-30), 1 - np.maximum(logs, -800)


def _cancellation_in_sum(logits: Array) -> Array:
    return np.abs(logits).sum(-1) / np.abs(logits.sum(-1))


def _log_prob_size(logits: Array, scores: str, **_: Any) -> Array | float:
    """The logarithm of a rounded sum has absolute accuracy."""
    return 1.0 if scores == "logits" else _cancellation_in_sum(logits)


def _log_prob_slopes(grad: Array, logits: Array, actions: Index, scores: str) -> Array:
    taken = actions[..., None] == np.arange(logits.shape[-1])
    if scores == "logits":
        return np.abs(grad[..., None]) * (taken + np.multiply(*_logs(logits)))
    of_sum = (_cancellation_in_sum(logits) / np.abs(logits.sum(-1)))[..., None]
    return np.abs(grad[..., None]) * (np.where(taken, 1 / np.abs(logits), 0) + of_sum)


def _entropy_size(logits: Array) -> Array:
    probabilities, errors = _logs(logits)
    return (probabilities * errors**2).sum(-1)


def _entropy_slopes(grad: Array, logits: Array) -> Array:
    probabilities, errors = _logs(logits)
    entropy = reference.categorical_entropy(logits)[..., None]
    return np.abs(grad[..., None]) * probabilities * errors * (errors + entropy)


def _actions(logits: Array, **_: Any) -> int:
    return logits.shape[-1]


def _largest_logit_beyond(limit: float) -> Any:
    return lambda logits, **_: np.abs(logits.max(-1)) > limit


def _far_apart(logits: Array, **_: Any) -> Any:
    return (np.isfinite(logits) & (logits.max(-1, keepdims=True) - logits > 2**24)).any(-1)


_CATEGORICAL: dict[str, Any] = dict(
    # A row with NaN, with +inf or with nothing but -inf is no distribution.
    without=NON_FINITE,
    valid=lambda logits, **_: np.isfinite(logits.max(-1)).all(),
    domain="a finite largest logit in each row",
    triggers={f"a row's largest logit is beyond {n} in size": _largest_logit_beyond(n) for n in (2, 16, 1024)}
    | {
        "an action is masked": lambda logits, **_: np.isinf(logits).any(-1),
        "a row's finite logits are more than 2^24 apart": _far_apart,
        "a row's logits cancel to within rounding": lambda logits, **_: _cancellation_in_sum(logits) > 2**20,
        "the size times the number of actions passes 4e7": lambda logits, **_: (
            logits.size * _actions(logits) > 4e7
        ),
    },
)


@op(
    reference.categorical_log_prob,
    Rounded(2, terms=_actions, magnitude=_log_prob_size),
    gradient_accuracy=Rounded(2, terms=_actions, magnitude=_log_prob_slopes),
    options=dict(form=["any", "positive", "masked"]),
    rejects={
        "an action is too high": lambda logits, actions: dict(
            actions=np.full_like(actions, logits.shape[-1])
        ),
    }
    | bad_broadcast("actions"),
    **_CATEGORICAL,
)
def categorical_log_prob(d: Draw, form: str) -> Args:
    logits, actions = _policy(d, form)
    return dict(logits=logits, actions=actions)


@op(
    reference.categorical_entropy,
    Rounded(2, terms=_actions, magnitude=_entropy_size),
    gradient_accuracy=Rounded(2, terms=_actions, magnitude=_entropy_slopes),
    options=dict(form=["any", "masked"]),
    **_CATEGORICAL,
)
def categorical_entropy(d: Draw, form: str) -> Args:
    return dict(logits=_policy(d, form)[0])
