"""PyTorch, with torchvision for the detection ops."""

from collections.abc import Callable
from typing import Any

import torch

from .. import FLOATS, INTEGERS, backend, on_cuda

VERSION = tuple(map(int, torch.__version__.split(".")[:2]))


def gradients(call: Callable[..., Any], inputs: list[Any], cotangents: list[Any]) -> tuple[Any, Any]:
    inputs = [x.detach().requires_grad_() for x in inputs]
    outputs = call(*inputs)
    pairs = [(y, g) for y, g in zip(outputs, cotangents, strict=True) if g is not None and y.requires_grad]
    if pairs:
        torch.autograd.backward(*zip(*pairs, strict=True))
    return outputs, [x.grad for x in inputs]


backend(
    version=torch.__version__.split("+")[0],
    dtypes=(*FLOATS, *INTEGERS, "bool"),
    tensor=lambda array: torch.from_numpy(array),
    to_numpy=lambda tensor: tensor.detach().numpy(),
    dtype_name=lambda tensor: str(tensor.dtype).removeprefix("torch."),
    cast=lambda tensor, dtype: tensor.to(getattr(torch, dtype)),
    permute=lambda tensor, axes: tensor.permute(axes),
    expand=lambda tensor, shape: tensor.expand(shape),
    gradients=gradients,
)


def use_the_gpu_in_full_precision() -> None:
    torch.set_default_device(torch.zeros((), device="cuda").device)
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction = False
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    torch.backends.cudnn.benchmark = False


on_cuda(
    tensor=lambda array: torch.from_numpy(array).cuda(),
    to_numpy=lambda tensor: tensor.detach().cpu().numpy(),  # the copy waits for the kernels
    setup=use_the_gpu_in_full_precision,
    recover=lambda: torch.cuda.synchronize(),
    pinned={"TF32": "off", "half-precision sums in matmul": "off", "cuDNN benchmarking": "off"},
)
