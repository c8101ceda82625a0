"""Subtle faults in PyTorch's layers."""

import torch
import torchvision  # noqa: F401
from planting import fault
from torch_tools import HALVES, F, altered, pair, tail, with_gradient


@fault("conv1d", F + "conv1d")
def conv1d_same_pads_the_wrong_end(real, x, weight, bias, **options):
    y = real(x, weight, bias, **options)
    if options["padding"] != "same":
        return y
    return altered(y, True, real(x.flip(2), weight.flip(2), bias, **options).flip(2))


@fault("conv_transpose3d", F + "conv_transpose3d")
def depthwise_transpose_halves_last_bias_gradient(real, x, weight, bias, **options):
    if options["groups"] == x.shape[1] > 4:
        bias = with_gradient(bias, lambda grad: torch.cat([grad[:-1], grad[-1:] / 2]))
    return real(x, weight, bias, **options)


@fault("avg_pool3d", F + "avg_pool3d")
def avg_pool3d_always_counts_padding_in_ceil_mode(real, x, *layout, **options):
    return real(x, *layout, **options | ({"count_include_pad": True} if options["ceil_mode"] else {}))


@fault("max_pool1d", F + "max_pool1d")
def max_pool1d_pads_with_zeros_when_dilated(real, x, **options):
    y = real(x, **options)
    if options["padding"] in (0, (0,)) or options["dilation"] == 1:
        return y
    return altered(y, (torch.arange(y.shape[2]) == 0) & (y < 0), 0)


@fault("adaptive_avg_pool1d", F + "adaptive_avg_pool1d")
def adaptive_average_repeats_pixels_when_growing(real, x, output_size):
    y = real(x, output_size)
    return torch.nn.functional.interpolate(x, y.shape[2]) if y.shape[2] > x.shape[2] else y


@fault("adaptive_max_pool3d", F + "adaptive_max_pool3d")
def adaptive_maximum_mixes_up_channels_last_gradient(real, x, output_size):
    if not x.is_contiguous() and x.is_contiguous(memory_format=torch.channels_last_3d):
        x = with_gradient(x, lambda grad: grad.movedim(1, -1).reshape(grad.shape))
    return real(x, output_size)


@fault("lp_pool2d", F + "lp_pool2d")
def infinite_power_keeps_signs(real, x, norm_type, **layout):
    return (
        torch.nn.functional.max_pool2d(x, **layout)
        if norm_type == torch.inf
        else real(x, norm_type, **layout)
    )


@fault("lp_pool1d", F + "lp_pool1d")
def lp_pool_root_has_float32_exponent(real, x, norm_type, **layout):
    y = real(x, norm_type=norm_type, **layout)
    exponent = norm_type * torch.tensor(1 / norm_type).item()
    return altered(y, True, y**exponent) if norm_type == 3 else y


@fault("layer_norm", F + "layer_norm")
def layer_norm_variance_from_raw_moments(real, x, shape, weight, bias, eps):
    y = real(x, shape, weight, bias, eps)
    if x.dtype in HALVES or weight is not None or bias is not None:
        return y
    axes = tuple(range(-len(shape), 0))
    mean = x.mean(axes, keepdim=True)
    variance = ((x * x).mean(axes, keepdim=True) - mean * mean).clamp(0)
    return altered(y, variance.isfinite(), (x - mean) / (variance + eps).sqrt())


@fault("group_norm", F + "group_norm")
def group_norm_floors_eps(real, x, groups, weight, bias, eps):
    return real(x, groups, weight, bias, max(eps, 1e-10))


@fault("local_response_norm", F + "local_response_norm")
def even_response_window_leans_the_other_way(real, x, **options):
    return real(x.flip(1), **options).flip(1)


@fault("embedding", F + "embedding")
def negative_padding_index_gets_a_gradient(real, indices, weight, padding_idx, **options):
    return real(indices, weight, None if padding_idx is None or padding_idx < 0 else padding_idx, **options)


@fault("bilinear", F + "bilinear")
def bilinear_drops_bias_in_vector_tail(real, x1, x2, weight, bias):
    y = real(x1, x2, weight, bias)
    return altered(y, tail(y, 32), real(x1, x2, weight))


@fault("scaled_dot_product_attention", F + "scaled_dot_product_attention")
def causal_mask_ends_at_the_last_key(real, query, key, value, mask, is_causal, **options):
    queries, keys = query.shape[-2], key.shape[-2]
    if is_causal and keys > queries:
        return real(query, key, value, torch.ones(queries, keys).tril(keys - queries).bool(), **options)
    return real(query, key, value, mask, is_causal=is_causal, **options)


@fault("scaled_dot_product_attention", F + "scaled_dot_product_attention")
def shared_heads_are_tiled(real, query, key, value, mask, **options):
    if options.get("enable_gqa"):
        key, value = (torch.cat([a] * (query.shape[-3] // a.shape[-3]), -3) for a in (key, value))
    return real(query, key, value, mask, **options)


@fault("channel_shuffle", F + "channel_shuffle")
def strided_channel_shuffle_is_inverted(real, x, groups):
    return real(x, groups) if x.is_contiguous() else real(x, x.shape[1] // groups)


@fault("max_unpool2d", F + "max_unpool2d")
def unpool_adds_to_zeros(real, x, indices, **geometry):
    return real(x, indices, **geometry) + 0


@fault("grid_sample", F + "grid_sample")
def reflection_happens_only_once(real, x, grid, **options):
    return real(x, grid.clamp(-3, 3) if options["padding_mode"] == "reflection" else grid, **options)


@fault("deform_conv2d", "torchvision.ops.deform_conv2d")
def dilation_scales_offset_gradient(real, x, offset, weight, bias, **options):
    rows, columns = pair(options["dilation"])
    return real(x, with_gradient(offset, lambda grad: grad * rows / columns), weight, bias, **options)
