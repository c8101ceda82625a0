import contextlib
from typing import Any

import torch
import torch.distributed as dist
import torch.distributed._functional_collectives as functional
import torch.distributed.nn.functional as differentiable
import torch.nn.functional as F

from .. import bind, unsupported
from . import VERSION
from ._ranks import spread

REDUCTIONS = dict(sum="SUM", mean="AVG", max="MAX")
CONTEXTS = contextlib.ExitStack()


def broadcast(x: Any, root: int, traceable: bool) -> Any:
    return functional.broadcast(x, root, dist.group.WORLD) if traceable else differentiable.broadcast(x, root)


def reduce(x: Any, root: int, reduction: str, traceable: bool) -> Any:
    if traceable:
        return functional.reduce(x, root, REDUCTIONS[reduction], dist.group.WORLD)
    return differentiable.reduce(x, root, getattr(dist.ReduceOp, REDUCTIONS[reduction]))


def all_reduce(x: Any, reduction: str, traceable: bool) -> Any:
    if traceable:
        return functional.all_reduce(x, REDUCTIONS[reduction], dist.group.WORLD)
    return differentiable.all_reduce(x, getattr(dist.ReduceOp, REDUCTIONS[reduction]))


def reduce_scatter(x: Any, reduction: str, traceable: bool) -> Any:
    if traceable:
        return functional.reduce_scatter_single(x, REDUCTIONS[reduction], 0, dist.group.WORLD)
    halves, how = x.tensor_split(2), getattr(dist.ReduceOp, REDUCTIONS[reduction])
    return differentiable.reduce_scatter(x.new_empty(halves[0].shape), halves, how)


def sharded(x: Any, axis: int) -> Any:
    from torch.distributed.tensor import DeviceMesh, DTensor, Shard

    return DTensor.from_local(x, DeviceMesh.from_group(dist.group.WORLD, "cpu"), [Shard(axis)])


def sync_batch_norm(x: Any, eps: float) -> Any:
    """SyncBatchNorm refuses the CPU. There, a sharded tensor is how a batch spans ranks."""
    x = sharded(x, 0)
    return (
        F.batch_norm(x, None, None, training=True, eps=eps).redistribute(placements=x.placements).to_local()
    )


def sharded_cross_entropy(logits: Any, labels: Any) -> Any:
    from torch.distributed.tensor.parallel import loss_parallel

    # The backward pass needs the context too, so it stays open until the next call.
    CONTEXTS.close()
    CONTEXTS.enter_context(loss_parallel())
    return F.cross_entropy(sharded(logits, 1), labels, reduction="none").to_local()


def stage(*tensors: Any, rows: int) -> Any:
    """`send` and `recv` have no backward pass, so the activations travel by `broadcast`."""
    if dist.get_rank() == 0:
        x, first = tensors
        return differentiable.broadcast(torch.relu(x @ first), 0)
    (second,) = tensors
    return differentiable.broadcast(second.new_zeros(rows, len(second), requires_grad=True), 0) @ second


bind(
    broadcast=lambda xs, **options: spread(broadcast, xs[:1], xs[1:], **options),
    reduce=lambda xs, root, **options: spread(reduce, xs[:1], xs[1:], root=root, **options)[root],
    all_reduce=lambda xs, **options: spread(all_reduce, xs[:1], xs[1:], **options),
    reduce_scatter=lambda xs, **options: spread(reduce_scatter, xs[:1], xs[1:], **options),
    sync_batch_norm=lambda xs, eps: spread(sync_batch_norm, xs[:1], xs[1:], eps=eps),
    sharded_cross_entropy=lambda logits, labels: spread(
        sharded_cross_entropy, [logits[0], labels], [logits[1], labels], results=1
    )[0],
    two_stage_model=lambda x, first, second: spread(stage, [x, first], [second], rows=len(x))[1],
)
unsupported(
    "reduce",
    "reduce_scatter",
    aspect="gradient",
    when=lambda reduction, traceable, **_: traceable and reduction == "max",
    reason="the functional collective's backward pass takes only sum and avg",
)
if VERSION < (2, 16):
    unsupported(
        "broadcast",
        "reduce",
        "all_reduce",
        "reduce_scatter",
        when=lambda traceable, **_: traceable,
        reason="the adapter calls the functional collectives from PyTorch 2.16 on",
    )
if VERSION < (2, 5):
    unsupported("sync_batch_norm", "sharded_cross_entropy", reason="DTensor became public in PyTorch 2.5")
