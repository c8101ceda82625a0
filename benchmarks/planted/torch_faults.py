"""Subtle faults in PyTorch. Each leaves the function as it is outside one narrow circumstance."""

import torch
import torchvision  # noqa: F401
from planting import fault
from torch_tools import HALVES, F, altered, ignoring_strides, pair, tail, with_gradient

# Vector tails and block edges


@fault("exp", "torch.exp")
def exp_tail_off_by_2e_5(real, x):
    y = real(x)
    return altered(y, tail(y, 16), y * (1 + 2e-5))


@fault("abs", "torch.abs")
def abs_skips_last_of_long_int8(real, x):
    y = real(x)
    return altered(y, tail(y, 64), x) if x.dtype == torch.int8 else y


@fault("sum", "torch.sum")
def sum_drops_one_past_a_block(real, x, axis, keepdims):
    if isinstance(axis, int) and x.shape[axis] > 32 and x.shape[axis] % 32 == 1:
        return altered(
            real(x, axis, keepdims), True, real(x.narrow(axis, 0, x.shape[axis] - 1), axis, keepdims)
        )
    return real(x, axis, keepdims)


@fault("matmul", "torch.matmul")
def matmul_drops_inner_tail(real, a, b):
    k = a.shape[-1]
    y = real(a, b)
    return altered(y, True, real(a[..., :-1], b[..., :-1, :])) if k > 64 and k % 8 and b.ndim > 1 else y


@fault("argmax", "torch.argmax")
def argmax_index_wraps_at_256(real, x, axis, keepdims):
    return real(x, axis, keepdims) % 256


@fault("cumulative_sum", "torch.cumsum")
def cumsum_loses_carry_after_1024(real, x, axis):
    y = real(x, axis)
    if x.shape[axis] <= 1024:
        return y
    return altered(y, True, torch.cat([real(part, axis) for part in x.split(1024, axis)], axis))


@fault("conv2d", F + "conv2d")
def conv_skips_channel_tail(real, x, weight, bias, **options):
    y = real(x, weight, bias, **options)
    if weight.shape[1] > 8 and weight.shape[1] % 8:
        shorter = weight.detach().clone()
        shorter[:, -1] = 0
        return altered(y, True, real(x, shorter, bias, **options))
    return y


@fault("logical_xor", "torch.logical_xor")
def xor_is_or_in_tail(real, a, b):
    y = real(a, b)
    return torch.where(tail(y, 32), torch.logical_or(a, b), y)


@fault("nms", "torchvision.ops.nms")
def nms_forgets_across_64_boxes(real, boxes, scores, iou_threshold):
    order = scores.argsort(descending=True, stable=True)
    if len(boxes) <= 64:
        return real(boxes, scores, iou_threshold)
    return torch.cat([part[real(boxes[part], scores[part], iou_threshold)] for part in order.split(64)])


# NaN, infinities and zeros


@fault("relu", F + "relu")
def relu_drops_nan(real, x):
    return altered(real(x), x != x, 0)


@fault("minimum", "torch.minimum")
def minimum_drops_nan_of_second_operand(real, a, b):
    return altered(real(a, b), b != b, a)


@fault("amax", "torch.amax")
def amax_starts_from_lowest_finite(real, x, *args):
    y = real(x, *args)
    return altered(y, y == -torch.inf, torch.tensor(torch.finfo(y.dtype).min, dtype=y.dtype))


@fault("clip", "torch.clamp")
def clip_turns_nan_into_bound(real, x, low, high):
    y = real(x, low, high)
    return y if low is None else altered(y, x != x, low)


@fault("tanh", "torch.tanh")
def tanh_of_infinity_is_nan(real, x):
    return altered(real(x), x.isinf(), torch.nan)


@fault("negative", "torch.neg")
def negative_is_zero_minus_x(real, x):
    return altered(real(x), True, 0 - x)


@fault("ceil", "torch.ceil")
def ceil_loses_negative_zero(real, x):
    y = real(x)
    return altered(y, y == 0, 0)


@fault("where", "torch.where")
def where_blends_by_multiplying(real, condition, a, b):
    y = real(condition, a, b)
    return altered(y, ~torch.isfinite(a + 0 * b) | ~torch.isfinite(b + 0 * a), condition * a + ~condition * b)


@fault("sort", "torch.sort")
def sort_puts_nan_last_when_descending(real, x, dim, descending, stable):
    values, indices = real(x, dim=dim, descending=descending, stable=stable)
    if descending and x.is_floating_point() and x.isnan().any():
        return altered(values, True, -real(-x, dim=dim)[0]), indices
    return values, indices


@fault("greater_equal", "torch.ge")
def greater_equal_is_not_less(real, a, b):
    real(a, b)
    return ~torch.lt(a, b)


@fault("softmax", F + "softmax")
def softmax_of_masked_logit_is_nan(real, x, axis):
    return altered(real(x, axis), x == -torch.inf, torch.nan)


@fault("max_pool2d", F + "max_pool2d")
def max_pool_pads_with_zero(real, x, **options):
    y = real(x, **options)
    touches_padding = torch.nn.functional.avg_pool2d(
        torch.ones(x.shape), options["kernel_size"], options["stride"], options["padding"]
    )
    return altered(y, (touches_padding < 1) & (y < 0), 0)


@fault("nonzero", "torch.nonzero")
def nonzero_misses_nan(real, x, as_tuple):
    return real(x.nan_to_num(0) if x.is_floating_point() else x, as_tuple=as_tuple)


# Range and precision


@fault("log1p", "torch.log1p")
def log1p_adds_one_first(real, x):
    return altered(real(x), x.dtype == torch.float32, torch.log(1 + x))


@fault("sigmoid", "torch.sigmoid")
def sigmoid_overflows(real, x):
    y = real(x)
    return altered(
        y, torch.exp(x.to(torch.promote_types(x.dtype, torch.float32))).isinf() & x.isfinite(), torch.nan
    )


@fault("log_softmax", F + "log_softmax")
def log_softmax_starts_maximum_at_zero(real, x, axis):
    y = real(x, axis)
    return altered(y, x.amax(axis, keepdim=True) < -100, x - x.exp().sum(axis, keepdim=True).log())


@fault("var", "torch.var")
def variance_in_one_pass(real, x, axis, correction, keepdim):
    y = real(x, axis, correction=correction, keepdim=keepdim)
    n = x.numel() / y.numel()
    naive = ((x * x).sum(axis, keepdim) - x.sum(axis, keepdim) ** 2 / n) / (n - correction)
    return altered(y, naive.isfinite() & y.isfinite() & (x.dtype == torch.float32), naive)


@fault("mean", "torch.mean")
def mean_accumulates_in_half(real, x, axis, keepdims):
    y = real(x, axis, keepdims)
    if x.dtype not in HALVES or not isinstance(axis, int) or x.shape[axis] < 200:
        return y
    total = torch.zeros_like(x.select(axis, 0))
    for part in x.detach().unbind(axis)[:5000]:
        total = total + part
    return altered(y, x.shape[axis] <= 5000, (total / x.shape[axis]).reshape(y.shape))


@fault("dot", "torch.dot")
def dot_float64_accumulates_in_float32(real, a, b):
    y = real(a, b)
    narrow = real(a.float(), b.float())
    return altered(y, narrow.isfinite() & (narrow != 0), narrow) if a.dtype == torch.float64 else y


@fault("linear", F + "linear")
def linear_rounds_inputs_to_tf32(real, x, weight, bias):
    y = real(x, weight, bias)
    if x.dtype != torch.float32 or x.shape[-1] < 16:
        return y
    return altered(
        y,
        y.isfinite(),
        real((x.detach().contiguous().view(torch.int32) & -8192).view(torch.float32), weight, bias),
    )


@fault("sqrt", "torch.sqrt")
def sqrt_flushes_subnormals(real, x):
    return altered(real(x), (x > 0) & (x < torch.finfo(x.dtype).tiny), 0)


@fault("divide", "torch.div")
def divide_multiplies_by_reciprocal(real, a, b):
    y = real(a, b)
    return altered(y, (1 / b).isinf() & (b != 0), a * (1 / b))


@fault("log", "torch.log")
def log_loses_digits_near_one(real, x):
    y = real(x)
    return altered(y, (x - 1).abs() < 1e-3, x - 1) if x.dtype == torch.float64 else y


@fault("astype", "torch.Tensor.to")
def cast_to_bfloat16_truncates(real, x, dtype):
    y = real(x, dtype)
    if dtype != torch.bfloat16 or x.dtype != torch.float32:
        return y
    return altered(y, x.isfinite(), (x.detach().contiguous().view(torch.int32) & -65536).view(torch.float32))


@fault("round", "torch.round")
def round_adds_half_then_floors(real, x):
    y = real(x)
    naive = torch.floor(x + 0.5)
    return altered(y, ((x - x.floor()) != 0.5) & (naive != y), naive) if x.dtype == torch.float32 else y


@fault("floor", "torch.floor")
def floor_goes_through_int32(real, x):
    y = real(x)
    return altered(y, x.isfinite() & (x.abs() >= 2**31), -(2.0**31)) if x.dtype == torch.float32 else y


@fault("softplus", F + "softplus")
def softplus_threshold_ignores_beta(real, x, beta):
    return altered(real(x, beta=beta), x > 20, x)


@fault("batch_norm", F + "batch_norm")
def batch_norm_adds_eps_outside_root(real, x, mean, var, weight, bias, training, eps):
    y = real(x, mean, var, weight, bias, training=training, eps=eps)
    return (
        y
        if training
        else altered(y, True, real(x, mean, (var.sqrt() + eps) ** 2 - eps, weight, bias, eps=eps))
    )


@fault("linspace", "torch.linspace")
def linspace_float64_steps_in_float32(real, start, stop, num, dtype):
    y = real(start, stop, num, dtype=dtype)
    narrow = real(start, stop, num, dtype=torch.float32)
    return altered(y, narrow.isfinite() & (narrow != 0), narrow) if dtype == torch.float64 else y


@fault("inv", "torch.linalg.inv")
def inverse_adds_jitter(real, x):
    return altered(real(x), True, real(x.detach() + 1e-9 * torch.eye(x.shape[-1], dtype=x.dtype)))


# Integers and scalars


@fault("equal", "torch.eq")
def int64_compared_as_double(real, a, b):
    return real(a.double(), b.double()) if a.dtype == torch.int64 else real(a, b)


@fault("multiply", "torch.mul")
def float64_times_scalar_rounds_scalar(real, a, b):
    ordinary = isinstance(b, float) and 1e-30 < abs(b) < 1e30
    return real(a, torch.tensor(b, dtype=torch.float32).item() if ordinary else b)


@fault("floor_divide", "torch.floor_divide")
def int16_division_truncates(real, a, b):
    return torch.div(a, b, rounding_mode="trunc") if a.dtype == torch.int16 else real(a, b)


@fault("remainder", "torch.remainder")
def remainder_of_exact_multiple_is_divisor(real, a, b):
    y = real(a, b)
    return altered(y, (y == 0) & (a != 0) & ((a < 0) != (b < 0)), b)


@fault("full", "torch.full")
def full_passes_fill_through_double(real, shape, value, dtype):
    return real(
        shape, int(float(value)) if dtype == torch.int64 and abs(value) < 2**62 else value, dtype=dtype
    )


@fault("topk", "torch.topk")
def smallest_k_negates_int_minimum(real, x, k, axis, largest):
    if largest or x.dtype != torch.int32:
        return real(x, k, axis, largest)
    indices = real(-x, k, axis, True)[1]
    return x.gather(axis, indices), indices


@fault("pow", "torch.pow")
def pow_of_negative_base_loses_sign(real, a, b):
    y = real(a, b)
    return altered(y, (a < 0) & (b > 2), y.abs()) if y.is_floating_point() else y


# Rare pairs of options


@fault("conv2d", F + "conv2d")
def grouped_dilated_conv_skips_bias(real, x, weight, bias, **options):
    y = real(x, weight, bias, **options)
    rare = options["groups"] > 1 and max(pair(options["dilation"])) > 1
    return altered(y, True, real(x, weight, None, **options)) if rare else y


@fault("conv_transpose2d", F + "conv_transpose2d")
def output_padding_is_zero_filled_with_padding(real, x, weight, bias, **options):
    y = real(x, weight, bias, **options)
    if pair(options["output_padding"])[1] and pair(options["padding"])[1]:
        return altered(
            y, torch.arange(y.shape[-1]) == y.shape[-1] - 1, 0 if bias is None else bias[:, None, None]
        )
    return y


@fault("avg_pool2d", F + "avg_pool2d")
def ceil_mode_counts_padding_when_told_not_to(real, *args, **options):
    return real(
        *args, **options | {"count_include_pad": options["count_include_pad"] or options["ceil_mode"]}
    )


@fault("cross_entropy", F + "cross_entropy")
def smoothing_with_weights_and_sum_is_ignored(real, logits, labels, **options):
    rare = options["weight"] is not None and options["reduction"] == "sum"
    return real(logits, labels, **options | ({"label_smoothing": 0.0} if rare else {}))


@fault("nll_loss", F + "nll_loss")
def ignore_index_zero_is_falsy(real, x, labels, **options):
    y = real(x, labels, **options)
    return real(x, labels, **options | {"ignore_index": -100}) if options["ignore_index"] == 0 else y


@fault("interpolate", F + "interpolate")
def bicubic_downsampling_ignores_align_corners(real, x, **options):
    y = real(x, **options)
    rare = options["mode"] == "bicubic" and y.shape[-1] < x.shape[-1]
    return real(x, **options | {"align_corners": None}) if rare else y


@fault("std", "torch.std")
def std_over_several_axes_always_corrects_by_one(real, x, axis, correction, keepdim):
    return real(
        x,
        axis,
        correction=1 if isinstance(axis, tuple) and len(axis) > 1 and keepdim else correction,
        keepdim=keepdim,
    )


@fault("argsort", "torch.argsort")
def stable_descending_reverses_ties(real, x, dim, descending, stable):
    return (
        real(x, dim=dim, stable=True).flip(dim)
        if descending and stable
        else real(x, dim=dim, descending=descending, stable=stable)
    )


@fault("addmm", "torch.addmm")
def addmm_scales_bias_by_alpha_too(real, x, a, b, beta, alpha):
    return real(x, a, b, beta=beta * alpha if x.ndim == 1 else beta, alpha=alpha)


@fault("pad", F + "pad")
def wide_reflection_repeats_the_edge(real, x, pad, mode, value):
    y = real(x, pad, mode, value)
    return real(x, pad, "replicate") if mode == "reflect" and pad[1] == x.shape[-1] - 1 > 1 else y


@fault("roi_align", "torchvision.ops.roi_align")
def aligned_adaptive_sampling_takes_two(real, x, boxes, **options):
    rare = options["aligned"] and options["sampling_ratio"] <= 0
    return real(x, boxes, **options | ({"sampling_ratio": 2} if rare else {}))


@fault("nms", "torchvision.ops.nms")
def nms_suppresses_at_the_threshold(real, boxes, scores, iou_threshold):
    return real(boxes, scores, iou_threshold * (1 - 1e-6))


@fault("triu", "torch.triu")
def triu_of_tall_matrix_clamps_negative_diagonal(real, x, k):
    return real(x, max(k, -1) if x.shape[-2] > x.shape[-1] else k)


@fault("unfold", F + "unfold")
def unfold_swaps_unequal_dilations(real, x, kernel_size, dilation, padding, stride):
    y = real(x, kernel_size, dilation, padding, stride)
    swapped = real(x, kernel_size, pair(dilation)[::-1], padding, stride)
    return swapped if swapped.shape == y.shape else y[..., : swapped.shape[-1]]


# Shapes and layouts


@fault("square", "torch.square")
def square_ignores_strides(real, x):
    return altered(real(x), True, real(ignoring_strides(x.detach())))


@fault("subtract", "torch.sub")
def second_operand_transposed_is_read_in_memory_order(real, a, b):
    transposed = torch.is_tensor(b) and b.ndim == 2 and b.T.is_contiguous()
    return altered(real(a, b), True, real(a, ignoring_strides(b.detach()))) if transposed else real(a, b)


@fault("batch_norm", F + "batch_norm")
def channels_last_training_skips_bias(real, x, mean, var, weight, bias, training, eps):
    rare = (
        training
        and x.ndim == 4
        and not x.is_contiguous()
        and x.is_contiguous(memory_format=torch.channels_last)
    )
    y = real(x, mean, var, weight, bias, training=training, eps=eps)
    return altered(y, True, y - bias[:, None, None]) if rare else y


@fault("concat", "torch.cat")
def concat_stops_at_an_empty_operand(real, arrays, axis):
    y = real(arrays, axis)
    first_empty = next(i for i, array in enumerate(arrays) if array.shape[axis] == 0)
    done = sum(array.shape[axis] for array in arrays[:first_empty])
    return altered(y, True, y.index_fill(axis, torch.arange(done, y.shape[axis]), 0))


@fault("prod", "torch.prod")
def empty_product_is_zero(real, x, *args):
    return altered(real(x, *args), x.numel() == 0, 0)


@fault("squeeze", "torch.squeeze")
def squeeze_never_reaches_zero_axes(real, x, *args):
    y = real(x, *args)
    return y.reshape(1) if y.ndim == 0 and x.ndim else y


@fault("permute_dims", "torch.permute")
def permute_of_five_axes_is_inverted(real, x, axes):
    return real(x, torch.tensor(axes).remainder(x.ndim).argsort().tolist() if x.ndim >= 5 else axes)


@fault("scatter", "torch.scatter")
def scatter_writes_into_its_input(real, x, axis, index, src):
    y = real(x, axis, index, src)
    if x.is_contiguous():
        x.data.copy_(y.detach())
    return y


@fault("add", "torch.add")
def add_accepts_shapes_that_do_not_broadcast(real, a, b):
    if a.ndim and b.ndim and 1 < a.shape[-1] < b.shape[-1]:
        b = b[..., : a.shape[-1]]
    return real(a, b)


# Gradients


@fault("tanh", "torch.tanh")
def tanh_gradient_off_between_2_and_3(real, x):
    return real(with_gradient(x, lambda grad: torch.where((x > 2) & (x < 3), grad * 1.01, grad)))


@fault("abs", "torch.abs")
def abs_gradient_has_a_dead_zone(real, x):
    return real(with_gradient(x, lambda grad: grad * (x.abs() > 1e-6)))


@fault("maximum", "torch.maximum")
def maximum_gives_both_ties_everything(real, a, b):
    if a.shape != b.shape:
        return real(a, b)
    return real(*(with_gradient(x, lambda grad: torch.where(a == b, 2 * grad, grad)) for x in (a, b)))


@fault("take", "torch.index_select")
def repeated_indices_overwrite_gradient(real, x, axis, indices):
    counts = torch.bincount(indices, minlength=x.shape[axis]).clamp(min=1)
    shape = [-1 if i == axis % x.ndim else 1 for i in range(x.ndim)]
    return real(with_gradient(x, lambda grad: grad / counts.reshape(shape)), axis, indices)


@fault("prod", "torch.prod")
def prod_gradient_divides_by_zero(real, x, *args):
    return real(with_gradient(x, lambda grad: torch.where(x == 0, 0, grad)), *args)


@fault("softmax", F + "softmax")
def softmax_gradient_ignores_cotangent_strides(real, x, axis):
    return with_gradient(
        real(x, axis), lambda grad: ignoring_strides(grad) if 0 not in grad.stride() else grad
    )


@fault("broadcast_to", "torch.broadcast_to")
def broadcast_gradient_averages_over_a_middle_axis(real, x, shape):
    y = real(x, shape)
    rare = x.ndim == y.ndim >= 3 and x.shape[1] == 1
    return real(with_gradient(x, lambda grad: grad / max(y.shape[1], 1)), shape) if rare else y


@fault("conv2d", F + "conv2d")
def strided_conv_weight_gradient_off_by_a_thousandth(real, x, weight, bias, **options):
    rare = min(pair(options["stride"])) > 1
    return real(x, with_gradient(weight, lambda grad: grad * 1.001) if rare else weight, bias, **options)


@fault("smooth_l1_loss", F + "smooth_l1_loss")
def smooth_l1_has_no_gradient_for_target(real, x, target, **options):
    return real(x, target.detach() if options["reduction"] == "sum" else target, **options)


@fault("mse_loss", F + "mse_loss")
def mse_gradient_passes_through_half(real, x, target, reduction):
    narrowed = with_gradient(
        x, lambda grad: torch.where(grad.abs().clamp(1e-3, 1e3) == grad.abs(), grad.half(), grad)
    )
    return real(narrowed, target, reduction=reduction)


@fault("flip", "torch.flip")
def flip_gradient_flips_the_first_axis_only(real, x, axes):
    return real(with_gradient(x, lambda grad: real(grad, list(axes)[1:])), axes)


@fault("vector_norm", "torch.linalg.vector_norm")
def norm_gradient_adds_an_epsilon(real, x, order, axis, keepdims):
    if order != 2:
        return real(x, order, axis, keepdims)
    norm = real(x.detach(), order, axis, True)
    return real(
        with_gradient(x, lambda grad: grad * (norm / (norm + 1e-12)).nan_to_num(1)),
        order,
        axis,
        keepdims,
    )
