"""What faults in PyTorch are built from."""

import torch

F = "torch.nn.functional."
HALVES = (torch.float16, torch.bfloat16)


def altered(y, where, values):
    """Changes values and leaves gradients alone."""
    values = torch.as_tensor(values).to(y.dtype)
    return _Replace.apply(y, torch.where(torch.as_tensor(where), values, y.detach()).reshape(y.shape))


class _Replace(torch.autograd.Function):
    @staticmethod
    def forward(ctx, y, values):
        return values.clone()

    @staticmethod
    def backward(ctx, grad):
        return grad, None


def with_gradient(x, change):
    """Changes the gradient that flows into `x`, and leaves values alone."""
    if not (torch.is_tensor(x) and x.requires_grad):
        return x
    view = x.view_as(x)
    view.register_hook(lambda grad: change(grad).to(grad.dtype))
    return view


def tail(y, width):
    """The elements after the last whole vector, in a tensor that has one."""
    positions = torch.arange(y.numel()).reshape(y.shape)
    return (positions >= y.numel() // width * width) & (y.numel() > width)


def ignoring_strides(x):
    return x.as_strided(x.shape, torch.empty(x.shape).stride())


def pair(value):
    return tuple(value) if isinstance(value, tuple | list) else (value, value)
