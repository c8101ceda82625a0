from typing import Any

import torch

from .. import bind, overflows


def trained(optimiser: Any, param: Any, grads: Any, kernel: str, **options: Any) -> Any:
    param = torch.nn.Parameter(param.clone())
    choice = dict(fused=True) if kernel == "fused" else dict(foreach=kernel == "multi_tensor")
    optimiser = optimiser([param], **choice, **options)
    for grad in grads:
        # As autograd does, give the gradient the parameter's own layout.
        param.grad = torch.empty_like(param).copy_(grad)
        optimiser.step()
    return param


def soft_update(target: Any, sources: Any, tau: float) -> Any:
    target = torch.nn.Parameter(target.clone())
    with torch.no_grad():
        for source in sources:
            target.lerp_(source, tau)
    return target


def batch_norm_statistics(
    batches: Any, mean: Any, var: Any, momentum: float, training: bool, frozen: bool
) -> Any:
    kind = getattr(torch.nn, f"BatchNorm{max(batches.ndim - 3, 1)}d")
    layer = kind(len(mean), momentum=momentum, dtype=mean.dtype, device=mean.device)
    layer.running_mean.copy_(mean)
    layer.running_var.copy_(var)
    layer.train(training and not frozen)
    for batch in batches:
        layer(batch)
    return layer.running_mean, layer.running_var


def parameters_with(grads: list[Any]) -> list[Any]:
    params = [torch.zeros_like(grad, requires_grad=True) for grad in grads]
    for param, grad in zip(params, grads, strict=True):
        param.grad = grad.clone()
    return params


def clip_grad_norm(grads: list[Any], max_norm: float, norm_type: float) -> Any:
    params = parameters_with(grads)
    return [torch.nn.utils.clip_grad_norm_(params, max_norm, norm_type), *(param.grad for param in params)]


def clip_grad_value(grads: list[Any], clip_value: float) -> Any:
    params = parameters_with(grads)
    torch.nn.utils.clip_grad_value_(params, clip_value)
    return [param.grad for param in params]


bind(
    sgd=lambda param, grads, **options: trained(torch.optim.SGD, param, grads, **options),
    adam=lambda param, grads, **options: trained(torch.optim.Adam, param, grads, **options),
    adamw=lambda param, grads, **options: trained(torch.optim.AdamW, param, grads, **options),
    adamax=lambda param, grads, **options: trained(torch.optim.Adamax, param, grads, **options),
    nadam=lambda param, grads, **options: trained(torch.optim.NAdam, param, grads, **options),
    radam=lambda param, grads, **options: trained(torch.optim.RAdam, param, grads, **options),
    adagrad=lambda param, grads, **options: trained(torch.optim.Adagrad, param, grads, **options),
    adadelta=lambda param, grads, **options: trained(torch.optim.Adadelta, param, grads, **options),
    rmsprop=lambda param, grads, **options: trained(torch.optim.RMSprop, param, grads, **options),
    soft_update=soft_update,
    batch_norm_statistics=batch_norm_statistics,
    clip_grad_norm=clip_grad_norm,
    clip_grad_value=clip_grad_value,
)
overflows(
    "adam",
    "adamw",
    "adamax",
    "nadam",
    "radam",
    "rmsprop",
    "clip_grad_norm",
    source="PyTorch's note on numerical accuracy, under Extremal values",
)
