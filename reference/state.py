"""What carries over from one training step to the next. Steps lie along the first axis.

An optimiser's reference takes the parameter and each step's gradient, and returns the last parameter.
`kernel` asks a framework for its "plain", "multi_tensor" or "fused" code, and changes no result.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from opconform.reference.base import Array, convention

_EPS_PLACES = dict(
    outside="eps is added to the square root.",
    inside="eps is added under the square root.",
)


def _steps(start: Array, steps: Array, *rates: float, decays: tuple[float, ...] = ()) -> Iterator[Any]:
    """Each step's number, from 1, and its array."""
    if steps.shape[1:] != start.shape or not steps.shape or not steps.shape[0]:
        raise ValueError("there must be at least one step, and each has the parameter's shape")
    if any(rate < 0 for rate in (*rates, *decays)) or any(decay >= 1 for decay in decays):
        raise ValueError("a rate is negative, or a decay is not below 1")
    return ((t + 1, steps[t]) for t in range(steps.shape[0]))


def _decayed(grad: Array, param: Array, weight_decay: float) -> Array:
    return grad + weight_decay * param if weight_decay else grad


def _average(old: Any, new: Any, decay: float) -> Array:
    return decay * old + (1 - decay) * new


def _root(x: Array, eps: float, place: str) -> Array:
    return np.sqrt(x) + eps if place == "outside" else np.sqrt(x + eps)


def sgd(
    param: Array,
    grads: Array,
    *,
    lr: float,
    momentum: float = 0.0,
    nesterov: bool = False,
    weight_decay: float = 0.0,
    kernel: str = "plain",
) -> Array:
    """v = momentum * v + g, then param -= lr * v; with Nesterov's form, lr * (g + momentum * v)."""
    if nesterov and not momentum:
        raise ValueError("Nesterov's form needs a momentum")
    velocity: Any = 0.0
    for _, grad in _steps(param, grads, lr, momentum, weight_decay):
        grad = _decayed(grad, param, weight_decay)
        velocity = momentum * velocity + grad
        param = param - lr * (grad + momentum * velocity if nesterov else velocity)
    return param


def _adam(
    param: Array,
    grads: Array,
    lr: float,
    betas: tuple[float, float],
    eps: float,
    amsgrad: bool,
    *,
    coupled: float = 0.0,
    decoupled: float = 0.0,
) -> Array:
    beta1, beta2 = betas
    mean: Any = 0.0
    square = used = mean
    for t, grad in _steps(param, grads, lr, eps, coupled, decoupled, decays=betas):
        grad = _decayed(grad, param, coupled)
        mean, square = _average(mean, grad, beta1), _average(square, grad * grad, beta2)
        used = np.maximum(used, square) if amsgrad else square
        step = mean / (1 - beta1**t) / (np.sqrt(used / (1 - beta2**t)) + eps)
        param = param * (1 - lr * decoupled) - lr * step
    return param


def adam(
    param: Array,
    grads: Array,
    *,
    lr: float,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    amsgrad: bool = False,
    kernel: str = "plain",
) -> Array:
    """param -= lr * m / (sqrt(v) + eps), with m and v the bias-corrected moving averages of g and g^2.

    Weight decay is added to the gradient. `amsgrad` takes the largest average of g^2 so far.
    """
    return _adam(param, grads, lr, betas, eps, amsgrad, coupled=weight_decay)


def adamw(
    param: Array,
    grads: Array,
    *,
    lr: float,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
    weight_decay: float = 0.01,
    amsgrad: bool = False,
    kernel: str = "plain",
) -> Array:
    """Adam, with each step first shrinking the parameter by the factor 1 - lr * weight_decay."""
    return _adam(param, grads, lr, betas, eps, amsgrad, decoupled=weight_decay)


@convention(
    "eps_on",
    gradient="u = max(beta2 * u, |g| + eps).",
    norm="u = max(beta2 * u + eps, |g|).",
)
def adamax(
    param: Array,
    grads: Array,
    *,
    lr: float,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    kernel: str = "plain",
    eps_on: str = "gradient",
) -> Array:
    """Adam with a decaying maximum u of |g| in place of the root mean square: param -= lr * m / u."""
    beta1, beta2 = betas
    mean: Any = 0.0
    norm = mean
    for t, grad in _steps(param, grads, lr, eps, weight_decay, decays=betas):
        grad = _decayed(grad, param, weight_decay)
        mean = _average(mean, grad, beta1)
        if eps_on == "gradient":
            norm = np.maximum(beta2 * norm, abs(grad) + eps)
        else:
            norm = np.maximum(beta2 * norm + eps, abs(grad))
        param = param - lr / (1 - beta1**t) * (mean / norm)
    return param


def nadam(
    param: Array,
    grads: Array,
    *,
    lr: float,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    momentum_decay: float = 0.004,
    kernel: str = "plain",
) -> Array:
    """Adam with Nesterov's look-ahead, under the momentum beta1 * (1 - 0.96^(t * momentum_decay) / 2)."""
    beta1, beta2 = betas
    mean: Any = 0.0
    square, product = mean, 1.0
    for t, grad in _steps(param, grads, lr, eps, weight_decay, momentum_decay, decays=betas):
        grad = _decayed(grad, param, weight_decay)
        now, then = (beta1 * (1 - 0.96 ** (n * momentum_decay) / 2) for n in (t, t + 1))
        product = product * now
        mean, square = _average(mean, grad, beta1), _average(square, grad * grad, beta2)
        ahead = then * mean / (1 - product * then) + (1 - now) * grad / (1 - product)
        param = param - lr * (ahead / (np.sqrt(square / (1 - beta2**t)) + eps))
    return param


def radam(
    param: Array,
    grads: Array,
    *,
    lr: float,
    betas: tuple[float, float] = (0.9, 0.999),
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    kernel: str = "plain",
) -> Array:
    """Adam with its variance rectified: plain momentum until the average of g^2 spans over five steps."""
    beta1, beta2 = betas
    mean: Any = 0.0
    square = mean
    for t, grad in _steps(param, grads, lr, eps, weight_decay, decays=betas):
        grad = _decayed(grad, param, weight_decay)
        mean, square = _average(mean, grad, beta1), _average(square, grad * grad, beta2)
        step = mean / (1 - beta1**t)
        longest = 2 / (1 - beta2) - 1
        span = longest - 2 * t * beta2**t / (1 - beta2**t)
        if span > 5:
            rectifier = (span - 4) * (span - 2) * longest / ((longest - 4) * (longest - 2) * span)
            step = step * np.sqrt(rectifier * (1 - beta2**t)) / (np.sqrt(square) + eps)
        param = param - lr * step
    return param


@convention("eps_place", **_EPS_PLACES)
def adagrad(
    param: Array,
    grads: Array,
    *,
    lr: float,
    lr_decay: float = 0.0,
    eps: float = 1e-10,
    weight_decay: float = 0.0,
    initial_accumulator_value: float = 0.0,
    kernel: str = "plain",
    eps_place: str = "outside",
) -> Array:
    """param -= lr / (1 + (t - 1) * lr_decay) * g / sqrt(the sum of g^2 so far)."""
    total: Any = initial_accumulator_value
    for t, grad in _steps(param, grads, lr, lr_decay, eps, weight_decay, total):
        grad = _decayed(grad, param, weight_decay)
        total = total + grad * grad
        param = param - lr / (1 + (t - 1) * lr_decay) * (grad / _root(total, eps, eps_place))
    return param


def adadelta(
    param: Array,
    grads: Array,
    *,
    lr: float,
    rho: float = 0.9,
    eps: float = 1e-6,
    weight_decay: float = 0.0,
    kernel: str = "plain",
) -> Array:
    """param -= lr * d, with d = g * sqrt((E[d^2] + eps) / (E[g^2] + eps)) over moving averages E."""
    square: Any = 0.0
    moved = square
    for _, grad in _steps(param, grads, lr, eps, weight_decay, decays=(rho,)):
        grad = _decayed(grad, param, weight_decay)
        square = _average(square, grad * grad, rho)
        step = np.sqrt((moved + eps) / (square + eps)) * grad
        moved = _average(moved, step * step, rho)
        param = param - lr * step
    return param


@convention("eps_place", **_EPS_PLACES)
def rmsprop(
    param: Array,
    grads: Array,
    *,
    lr: float,
    alpha: float = 0.99,
    eps: float = 1e-8,
    weight_decay: float = 0.0,
    momentum: float = 0.0,
    centered: bool = False,
    kernel: str = "plain",
    eps_place: str = "outside",
) -> Array:
    """SGD on g / sqrt(E[g^2]), over moving averages E. `centered` subtracts E[g]^2 under the root."""
    mean: Any = 0.0
    square = velocity = mean
    for _, grad in _steps(param, grads, lr, eps, weight_decay, momentum, decays=(alpha,)):
        grad = _decayed(grad, param, weight_decay)
        mean, square = _average(mean, grad, alpha), _average(square, grad * grad, alpha)
        spread = square - mean * mean if centered else square
        velocity = momentum * velocity + grad / _root(spread, eps, eps_place)
        param = param - lr * velocity
    return param


def soft_update(target: Array, sources: Array, *, tau: float) -> Array:
    """A target network's parameter, after target = (1 - tau) * target + tau * source for each source."""
    for _, source in _steps(target, sources, tau, 1 - tau):
        target = target + tau * (source - target)
    return target


class RunningStatistics(NamedTuple):
    running_mean: Array
    running_var: Array


@convention(
    "momentum_weights",
    new="momentum is the weight of the new batch's statistic.",
    old="momentum is the weight of the old running statistic.",
)
@convention(
    "variance",
    unbiased="The running variance takes the batch's sum of squares over n - 1.",
    biased="The running variance takes the batch's sum of squares over n.",
)
def batch_norm_statistics(
    batches: Array,
    running_mean: Array,
    running_var: Array,
    *,
    momentum: float,
    training: bool = True,
    frozen: bool = False,
    momentum_weights: str = "new",
    variance: str = "unbiased",
) -> RunningStatistics:
    """A batch-norm layer's running statistics after it has seen each batch, whose channels are on axis 1.

    They move only in training, and not at all if the layer is `frozen`.
    """
    if len(batches.shape) < 3 or not running_mean.shape == running_var.shape == batches.shape[2:3]:
        raise ValueError("the statistics need one element for each channel")
    axes = (0, *range(2, len(batches.shape) - 1))
    count = int(np.prod([batches.shape[axis + 1] for axis in axes]))
    if count < 2 or len(axes) > 4 or not running_mean.shape[0] or np.any(running_var < 0):
        raise ValueError("a channel needs two values, at most three spatial axes, and no negative variance")
    kept, taken = (momentum, 1 - momentum) if momentum_weights == "old" else (1 - momentum, momentum)
    for _, batch in _steps(batches[0], batches, kept, taken):
        if training and not frozen:
            mean = batch.sum(axes) / count
            centred = batch - mean[(slice(None), *[None] * (len(axes) - 1))]
            spread = (centred * centred).sum(axes) / (count - (variance == "unbiased"))
            running_mean, running_var = (
                kept * running_mean + taken * mean,
                kept * running_var + taken * spread,
            )
    return RunningStatistics(running_mean, running_var)


def _norm(grads: list[Array], order: float, max_norm: float) -> Array:
    if not grads or not all(grad.size for grad in grads) or max_norm <= 0:
        raise ValueError("there must be gradients, none of them empty, and max_norm must be positive")
    sizes = np.abs(np.concatenate([grad.ravel() for grad in grads]))
    largest = sizes.max()
    if order == np.inf or not 0 < largest < np.inf:
        return largest
    return largest * ((sizes / largest) ** order).sum() ** (1 / order)


def clip_grad_norm(grads: list[Array], *, max_norm: float, norm_type: float = 2.0) -> list[Array]:
    """The gradients' joint norm, then each gradient times min(1, max_norm / (norm + 1e-6))."""
    norm = _norm(grads, norm_type, max_norm)
    return [norm, *(grad * np.minimum(max_norm / (norm + 1e-6), 1) for grad in grads)]


def clip_by_norm(grads: list[Array], *, max_norm: float, jointly: bool = True) -> list[Array]:
    """Each gradient times max_norm / max(norm, max_norm), with the 2-norm of all, or else its own."""
    norms = [_norm(grads if jointly else [grad], 2, max_norm) for grad in grads or [np.zeros(0)]]
    return [grad * (max_norm / np.maximum(norm, max_norm)) for grad, norm in zip(grads, norms, strict=True)]


def clip_grad_value(grads: list[Array], *, clip_value: float) -> list[Array]:
    """Each gradient, clipped to the range from -clip_value to clip_value."""
    if not grads or clip_value <= 0:
        raise ValueError("there must be gradients, and clip_value must be positive")
    return [np.clip(grad, -clip_value, clip_value) for grad in grads]
