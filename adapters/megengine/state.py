from typing import Any

import megengine as mge
import megengine.module as M
import megengine.optimizer as optim

from .. import HALVES, bind, follows, unsupported


def trained(optimiser: Any, param: Any, grads: Any, **options: Any) -> Any:
    param = mge.Parameter(param)
    optimiser = optimiser([param], **options)
    for step in range(len(grads)):
        param.grad = grads[step]
        optimiser.step()
    return param


def batch_norm_statistics(
    batches: Any, mean: Any, var: Any, momentum: float, training: bool, frozen: bool
) -> Any:
    kind = M.BatchNorm2d if batches.ndim == 5 else M.BatchNorm1d
    layer = kind(len(mean), momentum=momentum, freeze=frozen)
    layer.running_mean[...], layer.running_var[...] = mean.reshape(1, -1, 1, 1), var.reshape(1, -1, 1, 1)
    layer.train(training)
    for step in range(len(batches)):
        layer(batches[step])
    return layer.running_mean.reshape(-1), layer.running_var.reshape(-1)


def parameters_with(grads: list[Any]) -> list[Any]:
    params = [mge.Parameter(grad) for grad in grads]
    for param, grad in zip(params, grads, strict=True):
        param.grad = mge.Tensor(grad)
    return params


def clip_grad_norm(grads: list[Any], max_norm: float, norm_type: float) -> Any:
    params = parameters_with(grads)
    return [optim.clip_grad_norm(params, max_norm, norm_type), *(param.grad for param in params)]


def clip_grad_value(grads: list[Any], clip_value: float) -> Any:
    params = parameters_with(grads)
    optim.clip_grad_value(params, -clip_value, clip_value)
    return [param.grad for param in params]


bind(
    sgd=lambda param, grads, kernel, **options: trained(optim.SGD, param, grads, **options),
    adam=lambda param, grads, amsgrad, kernel, **options: trained(optim.Adam, param, grads, **options),
    adamw=lambda param, grads, amsgrad, kernel, **options: trained(optim.AdamW, param, grads, **options),
    adagrad=lambda param, grads, initial_accumulator_value, kernel, **options: trained(
        optim.Adagrad, param, grads, **options
    ),
    adadelta=lambda param, grads, kernel, **options: trained(optim.Adadelta, param, grads, **options),
    batch_norm_statistics=batch_norm_statistics,
    clip_grad_norm=clip_grad_norm,
    clip_grad_value=clip_grad_value,
)
unsupported(
    "sgd",
    "adam",
    "adamw",
    "adagrad",
    "adadelta",
    dtypes=HALVES,
    reason="the optimisers keep their state and coefficients in float32, for float32 parameters",
)
unsupported("adam", "adamw", when=lambda amsgrad, **_: amsgrad, reason="the optimiser has no amsgrad")
unsupported(
    "adagrad",
    when=lambda initial_accumulator_value, **_: initial_accumulator_value,
    reason="Adagrad has no initial_accumulator_value",
)
unsupported(
    "batch_norm_statistics", when=lambda batches, **_: batches.ndim > 5, reason="there is no BatchNorm3d"
)
unsupported(
    "batch_norm_statistics",
    dtypes=["bfloat16"],
    reason="the only kernel that mixes dtypes takes float16 input",
)
unsupported("soft_update", reason="MegEngine has no lerp, and no moving average of parameters")
follows("adagrad", eps_place="inside", source="the update in megengine.optimizer.Adagrad._updates")
follows(
    "batch_norm_statistics", momentum_weights="old", source="the docstring of megengine.module.BatchNorm2d"
)
