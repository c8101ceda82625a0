from typing import Any

import paddle

from .. import bind, follows, unsupported
from . import VERSION
from ._kernels import needs_kernels


def parameter(value: Any) -> Any:
    return paddle.base.framework.EagerParamBase.from_tensor(value.contiguous().clone())


def trained(optimiser: Any, param: Any, grads: Any, lr: float, **options: Any) -> Any:
    param = parameter(param)
    optimiser = optimiser(learning_rate=lr, parameters=[param], **options)
    for step in range(len(grads)):
        param.grad = grads[step].contiguous().clone()
        optimiser.step()
    return param


def sgd(param: Any, grads: Any, momentum: float, nesterov: bool, kernel: str, **options: Any) -> Any:
    if not momentum and kernel == "plain":
        return trained(paddle.optimizer.SGD, param, grads, **options)
    options |= dict(momentum=momentum, use_nesterov=nesterov, use_multi_tensor=kernel == "multi_tensor")
    return trained(paddle.optimizer.Momentum, param, grads, **options)


def like_adam(
    optimiser: Any, param: Any, grads: Any, betas: Any, eps: float, kernel: str, **options: Any
) -> Any:
    if optimiser is paddle.optimizer.Adam:
        options["use_multi_tensor"] = kernel == "multi_tensor"
    if not options.get("amsgrad", True):  # older releases lack the keyword
        del options["amsgrad"]
    return trained(optimiser, param, grads, beta1=betas[0], beta2=betas[1], epsilon=eps, **options)


def soft_update(target: Any, sources: Any, tau: float) -> Any:
    target = parameter(target)
    with paddle.no_grad():
        for step in range(len(sources)):
            target.lerp_(sources[step], tau)
    return target


def batch_norm_statistics(
    batches: Any, mean: Any, var: Any, momentum: float, training: bool, frozen: bool
) -> Any:
    kind = getattr(paddle.nn, f"BatchNorm{max(batches.ndim - 3, 1)}D")
    layer = kind(len(mean), momentum=momentum, use_global_stats=frozen or None)
    if mean.dtype == paddle.float64:
        layer.to(dtype="float64")
    layer._mean.set_value(mean.contiguous())
    layer._variance.set_value(var.contiguous())
    if not training:
        layer.eval()
    for step in range(len(batches)):
        layer(batches[step])
    return layer._mean, layer._variance


def parameters_with(grads: list[Any]) -> list[Any]:
    params = [parameter(grad) for grad in grads]
    for param, grad in zip(params, grads, strict=True):
        param.grad = grad.contiguous().clone()
    return params


def clip_grad_norm(grads: list[Any], max_norm: float, norm_type: float) -> Any:
    params = parameters_with(grads)
    return [paddle.nn.utils.clip_grad_norm_(params, max_norm, norm_type), *(param.grad for param in params)]


def clip_by_norm(grads: list[Any], max_norm: float, jointly: bool) -> Any:
    clip = (paddle.nn.ClipGradByGlobalNorm if jointly else paddle.nn.ClipGradByNorm)(max_norm)
    return [grad for _, grad in clip([(param, param.grad) for param in parameters_with(grads)])]


def clip_grad_value(grads: list[Any], clip_value: float) -> Any:
    params = parameters_with(grads)
    paddle.nn.utils.clip_grad_value_(params, clip_value)
    return [param.grad for param in params]


bind(
    sgd=sgd,
    adam=lambda param, grads, **options: like_adam(paddle.optimizer.Adam, param, grads, **options),
    adamw=lambda param, grads, **options: like_adam(paddle.optimizer.AdamW, param, grads, **options),
    adamax=lambda param, grads, **options: like_adam(paddle.optimizer.Adamax, param, grads, **options),
    nadam=lambda param, grads, **options: like_adam(paddle.optimizer.NAdam, param, grads, **options),
    radam=lambda param, grads, **options: like_adam(paddle.optimizer.RAdam, param, grads, **options),
    adagrad=lambda param, grads, lr_decay, eps, kernel, **options: trained(
        paddle.optimizer.Adagrad, param, grads, epsilon=eps, **options
    ),
    adadelta=lambda param, grads, eps, kernel, **options: trained(
        paddle.optimizer.Adadelta, param, grads, epsilon=eps, **options
    ),
    rmsprop=lambda param, grads, alpha, eps, kernel, **options: trained(
        paddle.optimizer.RMSProp, param, grads, rho=alpha, epsilon=eps, **options
    ),
    soft_update=soft_update,
    batch_norm_statistics=batch_norm_statistics,
    clip_grad_norm=clip_grad_norm,
    clip_by_norm=clip_by_norm,
    clip_grad_value=clip_grad_value,
)
needs_kernels(
    sgd="momentum",
    adam="adam",
    adamw="adamw",
    adamax="adamax",
    adagrad="adagrad",
    adadelta="adadelta",
    rmsprop="rmsprop",
    soft_update="lerp",
    batch_norm_statistics="batch_norm",
    clip_grad_norm="p_norm",
    clip_by_norm="squared_l2_norm",
    clip_grad_value="clip",
)
if VERSION >= (3, 0):
    needs_kernels(nadam="nadam", radam="radam")
else:
    unsupported("nadam", "radam", reason="it came with Paddle 3.0")
    unsupported("adam", "adamw", when=lambda amsgrad, **_: amsgrad, reason="amsgrad came with Paddle 3.0")
unsupported(
    "sgd",
    "adam",
    dtypes=["float64"],
    when=lambda kernel, **_: kernel == "multi_tensor",
    reason="use_multi_tensor takes no float64 parameters",
)
unsupported(
    "clip_by_norm",
    dtypes=["float64"],
    when=lambda jointly, **_: not jointly,
    reason="Paddle registers no CPU kernel `clip_by_norm` for this dtype",
)
unsupported("adagrad", when=lambda lr_decay, **_: lr_decay, reason="Adagrad has no lr_decay")
unsupported(
    "clip_grad_norm",
    when=lambda norm_type, **_: norm_type not in (1, 2, float("inf")),
    reason="clip_grad_norm_ takes only the norms 0, 1, 2 and inf",
)
follows("adamax", eps_on="norm", source="the formula in the docstring of paddle.optimizer.Adamax")
follows("rmsprop", eps_place="inside", source="the formula in the docstring of paddle.optimizer.RMSProp")
follows(
    "batch_norm_statistics",
    momentum_weights="old",
    variance="biased",
    source="the formulas in the docstring of paddle.nn.BatchNorm2D",
)
