import os
import socket
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import paddle
import paddle.distributed as dist

from .. import bind, only_by_name, unsupported
from ..ranks import on_ranks
from ._kernels import needs_kernels

REDUCTIONS = dict(sum="SUM", mean="AVG", max="MAX")


def join(rank: int, file: str) -> None:
    """The first rank picks a free port for the store, and leaves its number in the file."""
    if rank == 0:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        Path(file).write_text(str(port))
    while not (port := Path(file).read_text()):
        time.sleep(0.01)
    endpoints = [f"127.0.0.1:{port}", "127.0.0.1:0"]
    os.environ.update(
        GLOO_SOCKET_IFNAME="lo",
        MASTER_ADDR="127.0.0.1",
        MASTER_PORT=port,
        PADDLE_MASTER=endpoints[0],
        PADDLE_DISTRI_BACKEND="gloo",
        PADDLE_TRAINERS_NUM="2",
        PADDLE_TRAINER_ID=str(rank),
        PADDLE_CURRENT_ENDPOINT=endpoints[rank],
        PADDLE_TRAINER_ENDPOINTS=",".join(endpoints),
    )
    dist.init_parallel_env()


def on_rank(step: Callable[..., Any], arrays: list[Any], options: dict[str, Any]) -> Any:
    return step(*map(paddle.to_tensor, arrays), **options).numpy()


def spread(step: Callable[..., Any], first: list[Any], second: list[Any], **options: Any) -> list[Any]:
    """`step(*tensors, **options)` on contiguous copies of each rank's tensors."""
    arguments = [(step, [x.numpy() for x in own], options) for own in (first, second)]
    return [paddle.to_tensor(result) for result in on_ranks(join, on_rank, arguments)]


def broadcast(x: Any, root: int) -> Any:
    dist.broadcast(x, root)
    return x


def reduce(x: Any, root: int, reduction: str) -> Any:
    dist.reduce(x, root, getattr(dist.ReduceOp, REDUCTIONS[reduction]))
    return x


def all_reduce(x: Any, reduction: str) -> Any:
    dist.all_reduce(x, getattr(dist.ReduceOp, REDUCTIONS[reduction]))
    return x


def stage(*tensors: Any, rows: int) -> Any:
    if dist.get_rank() == 0:
        x, first = tensors
        hidden = paddle.nn.functional.relu(x @ first)
        dist.send(hidden, 1)
        return hidden
    (second,) = tensors
    hidden = paddle.zeros([rows, len(second)], second.dtype)
    dist.recv(hidden, 0)
    return hidden @ second


bind(
    broadcast=lambda xs, root, traceable: spread(broadcast, xs[:1], xs[1:], root=root),
    reduce=lambda xs, root, reduction, traceable: spread(
        reduce, xs[:1], xs[1:], root=root, reduction=reduction
    )[root],
    all_reduce=lambda xs, reduction, traceable: spread(all_reduce, xs[:1], xs[1:], reduction=reduction),
    two_stage_model=lambda x, first, second: spread(stage, [x, first], [second], rows=len(x))[1],
)
BOUND = ("broadcast", "reduce", "all_reduce", "two_stage_model")
only_by_name(*BOUND, reason="Paddle's store listens on every network interface")
unsupported(*BOUND, aspect="gradient", reason="Paddle's collectives write in place, and record no gradient")
unsupported("sync_batch_norm", reason="Paddle registers no CPU kernel `sync_batch_norm`")
unsupported("reduce_scatter", reason="Paddle's gloo backend has no reduce_scatter")
unsupported("sharded_cross_entropy", reason="Paddle's CPU kernel `c_softmax_with_cross_entropy` only raises")
needs_kernels(broadcast="broadcast", reduce="reduce", all_reduce="all_reduce")
