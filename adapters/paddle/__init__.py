"""PaddlePaddle."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import paddle

from .. import FLOATS, INTEGERS, backend, on_cuda
from ..registry import REGISTRY

VERSION = tuple(map(int, paddle.__version__.split(".")[:2]))
DTYPES = (*FLOATS, *INTEGERS, "bool")


def pulled_back(grad: Any, outputs: list[Any], inputs: list[Any], cotangents: list[Any]) -> tuple[Any, Any]:
    pairs = [
        (y, g) for y, g in zip(outputs, cotangents, strict=True) if g is not None and not y.stop_gradient
    ]
    if not pairs:
        return outputs, [None] * len(inputs)
    ys, gs = zip(*pairs, strict=True)
    return outputs, grad(list(ys), inputs, list(gs))


def gradients(call: Callable[..., Any], inputs: list[Any], cotangents: list[Any]) -> tuple[Any, Any]:
    inputs = [x.detach() for x in inputs]
    for x in inputs:
        x.stop_gradient = False
    return pulled_back(lambda *args: paddle.grad(*args, allow_unused=True), call(*inputs), inputs, cotangents)


def make_tensors_directly() -> None:
    """`to_tensor` ends in this constructor, and costs twice as much."""
    assert REGISTRY.backend
    REGISTRY.backend = replace(REGISTRY.backend, tensor=paddle.Tensor)


backend(
    version=paddle.__version__,
    dtypes=DTYPES,
    tensor=lambda array: paddle.to_tensor(array),
    to_numpy=lambda tensor: tensor.numpy(),
    dtype_name=lambda tensor: str(tensor.dtype).removeprefix("paddle."),
    cast=lambda tensor, dtype: tensor.astype(dtype),
    permute=lambda tensor, axes: tensor.transpose(list(axes)),
    expand=lambda tensor, shape: tensor.expand(shape),
    gradients=gradients,
    # Paddle's handler allocates, so with a damaged heap it turns a crash into a hang.
    setup=lambda: paddle.disable_signal_handler(),
    tune=make_tensors_directly,
)


def use_the_gpu_in_full_precision() -> None:
    paddle.disable_signal_handler()
    paddle.set_device("gpu")
    paddle.base.core.set_cublas_switch(False)  # TF32
    paddle.base.core.set_cudnn_switch(False)


on_cuda(
    setup=use_the_gpu_in_full_precision,
    tune=None,
    recover=lambda: paddle.device.synchronize(),
    pinned={"TF32": "off"},
)
