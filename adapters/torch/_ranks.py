"""A step on two gloo ranks, as one differentiable call. Scripts include these functions."""

import os
from collections.abc import Callable
from typing import Any

import torch
import torch.distributed as dist

from ..ranks import on_ranks

_latest: dict[str, Any] = {}
"""On a rank: the tensors of the last forward pass."""


def join_on_loopback(rank: int, file: str) -> None:
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    dist.init_process_group("gloo", store=dist.FileStore(file, 2), rank=rank, world_size=2)


def forward_on_rank(step: Callable[..., Any], inputs: list[Any], options: dict[str, Any]) -> Any:
    torch.set_grad_enabled(True)  # the rank was forked inside a forward pass
    output = step(*inputs, **options)
    _latest.update(inputs=inputs, output=output)
    return (output.wait() if hasattr(output, "wait") else output).detach()


def backward_on_rank(cotangent: Any) -> list[Any]:
    _latest["output"].backward(cotangent)
    return [x.grad for x in _latest["inputs"]]


class OnRanks(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(ctx: Any, step: Any, options: Any, results: int, count: int, *inputs: Any) -> Any:
        halves = inputs[:count], inputs[count:]
        return tuple(
            on_ranks(join_on_loopback, forward_on_rank, [(step, h, options) for h in halves])[:results]
        )

    @staticmethod
    def backward(ctx: Any, *cotangents: Any) -> Any:
        first, second = on_ranks(join_on_loopback, backward_on_rank, [cotangents[:1], cotangents[-1:]])
        return None, None, None, None, *first, *second


def spread(step: Callable[..., Any], first: Any, second: Any, results: int = 2, **options: Any) -> list[Any]:
    """`step(*tensors, **options)` on each rank's tensors. With `results=1`, both hold the one result."""
    return list(OnRanks.apply(step, options, results, len(first), *first, *second))
