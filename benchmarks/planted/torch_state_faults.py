"""Subtle faults in PyTorch's optimisers, running statistics, random draws and collectives."""

import torch
import torch.distributed as dist
import torch.distributed.nn.functional
from planting import fault
from torch_tools import F, with_gradient

COLLECTIVES = "torch.distributed.nn.functional."

# State


@fault("sgd", "torch.optim.SGD")
def sgd_momentum_a_thousandth_low(real, params, momentum, **options):
    return real(params, momentum=momentum * 0.999, **options)


@fault("batch_norm_statistics", F + "batch_norm")
def batch_norm_momentum_halved_in_3d(real, x, mean, var, weight, bias, training, momentum, eps):
    return real(x, mean, var, weight, bias, training, momentum / 2 if x.ndim == 5 else momentum, eps)


@fault("adam", "torch.optim.Adam")
def adam_foreach_ignores_amsgrad(real, params, amsgrad, **options):
    return real(params, amsgrad=amsgrad and not options.get("foreach"), **options)


@fault("clip_grad_norm", "torch.nn.utils.clip_grad_norm_")
def clip_grad_norm_skips_third_parameter(real, params, *options):
    return real(params[:2], *options)


# Randomness


@fault("dropout", F + "dropout")
def dropout_drops_one_in_a_hundred_too_many(real, x, p, training):
    if not training or not 0 < p < 1:
        return real(x, p, training)
    return real(x, p, training) * (torch.rand(x.shape) >= 0.01 / (1 - p))


@fault("dropout", F + "dropout")
def dropout_backward_forgets_the_scale(real, x, p, training):
    return real(with_gradient(x, lambda grad: grad * (1 - p * training)), p, training)


@fault("normal", "torch.normal")
def normal_tails_cut_at_three_sigma(real, mean, std, shape, dtype):
    return real(mean, std, shape, dtype=dtype).clamp(mean - 2.99 * std, mean + 2.99 * std)


@fault("randperm", "torch.randperm")
def randperm_is_always_one_cycle(real, n, dtype):
    order = real(n)
    return torch.empty(n, dtype=dtype).index_put_((order,), order.roll(1).to(dtype))


@fault("bernoulli", "torch.bernoulli")
def bernoulli_does_not_advance_the_generator(real, probs):
    with torch.random.fork_rng([]):
        return real(probs)


# Collectives


@fault("all_reduce", COLLECTIVES + "all_reduce")
def all_reduce_gradient_stays_on_its_rank(real, x, how):
    if how != dist.ReduceOp.SUM or not x.requires_grad:
        return real(x, how)
    return _LocalGradient.apply(x, real(x.detach(), how))


class _LocalGradient(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, total):
        return total.clone()

    @staticmethod
    def backward(ctx, grad):
        return grad, None


@fault("broadcast", COLLECTIVES + "broadcast")
def broadcast_sends_float64_as_float32(real, x, root):
    return real(x.float(), root).double() if x.dtype == torch.float64 else real(x, root)


@fault("reduce_scatter", COLLECTIVES + "reduce_scatter")
def reduce_scatter_swaps_the_halves_of_a_max(real, out, halves, how):
    return real(out, halves[::-1] if how == dist.ReduceOp.MAX else halves, how)
