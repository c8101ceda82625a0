"""Subtle faults in PyTorch's statistics, searches, scatters and rearrangements."""

import torch
from planting import fault
from torch_tools import HALVES, altered, ignoring_strides, tail, with_gradient

# Cumulative ops


@fault("cummax", "torch.cummax")
def cummax_restarts_after_256(real, x, axis):
    values, positions = real(x, axis)
    if x.shape[axis] <= 256:
        return values, positions
    blocks = torch.cat([real(part, axis).values for part in x.split(256, axis)], axis)
    return altered(values, True, blocks), positions


@fault("cumulative_prod", "torch.cumprod")
def cumprod_gives_zeros_no_gradient(real, x, axis):
    return real(with_gradient(x, lambda grad: grad * (x != 0)), axis)


@fault("logsumexp", "torch.logsumexp")
def logsumexp_drops_terms_8_below_the_peak(real, x, axis, keepdims):
    kept = x.masked_fill(x < x.amax(axis, True) - 8, -torch.inf)
    return altered(real(x, axis, keepdims), True, real(kept, axis, keepdims))


# Order statistics


@fault("quantile", "torch.quantile")
def quantile_rounds_halves_up(real, x, q, axis, keepdims, interpolation):
    nudged = q * (1 + 1e-6) if interpolation == "nearest" else q
    return real(x, nudged, axis, keepdims, interpolation=interpolation)


@fault("nanmedian", "torch.nanmedian")
def nanmedian_skips_infinities_too(real, x, *args):
    return real(x.masked_fill(x.isinf(), torch.nan) if x.is_floating_point() else x, *args)


@fault("kthvalue", "torch.kthvalue")
def kthvalue_compares_int64_as_float64(real, x, k, axis, keepdims):
    if x.dtype != torch.int64:
        return real(x, k, axis, keepdims)
    positions = real(x.double(), k, axis, True).indices
    values = x.gather(axis, positions)
    return (values, positions) if keepdims else (values.squeeze(axis), positions.squeeze(axis))


# Moments


@fault("nanmean", "torch.nanmean")
def nanmean_counts_nan_in_the_tail(real, x, axis, keepdims):
    return real(x.masked_fill(x.isnan() & tail(x, 32), 0), axis, keepdims)


@fault("cov", "torch.cov")
def cov_in_one_pass(real, x, **options):
    y = real(x, **options)
    if options["fweights"] is not None or options["aweights"] is not None or x.dtype != torch.float32:
        return y
    rows = torch.atleast_2d(x)
    sums, count = rows.sum(1), rows.shape[1]
    moments = (rows @ rows.T - torch.outer(sums, sums) / count) / (count - options["correction"])
    return altered(y, y.isfinite() & moments.isfinite().squeeze(), moments.squeeze())


# Counting


@fault("histc", "torch.histc")
def histc_leaves_out_the_upper_end(real, x, bins, low, high):
    return real(x if low == high else x[x != high], bins, low, high)


@fault("count_nonzero", "torch.count_nonzero")
def count_nonzero_counts_negative_zero(real, x, axis):
    return real(x.masked_fill(x.signbit(), 1), axis)


@fault("bincount", "torch.bincount")
def bincount_adds_in_float32(real, x, weights, minlength):
    return real(x, weights.float(), minlength).to(weights.dtype)


# Searching


@fault("searchsorted", "torch.searchsorted")
def searchsorted_ignores_the_side_with_a_sorter(real, x1, x2, side, sorter):
    return real(x1, x2, side=side if sorter is None else "left", sorter=sorter)


@fault("unique", "torch.unique")
def unique_counts_wrap_at_256(real, x, ordered, inverse, counts, axis):
    found = real(x, ordered, inverse, counts, axis)
    return (*found[:-1], found[-1] % 256) if counts else found


@fault("isin", "torch.isin")
def isin_finds_nan_when_it_sorts(real, x1, x2, assume_unique, invert):
    y = real(x1, x2, assume_unique=assume_unique, invert=invert)
    return y ^ (x1.isnan() & x2.isnan().any()) if x2.numel() > 16 else y


# Scattering


@fault("scatter_reduce", "torch.scatter_reduce")
def scatter_amax_starts_from_zero(real, x, axis, index, src, reduce, include_self):
    y = real(x, axis, index, src, reduce, include_self=include_self)
    if reduce != "amax" or include_self:
        return y
    return altered(y, True, real(x.scatter(axis, index, 0), axis, index, src, reduce))


@fault("index_add", "torch.index_add")
def index_add_rounds_alpha_to_float32(real, x, axis, index, source, alpha):
    return real(x, axis, index, source, alpha=torch.tensor(alpha).item())


@fault("index_put", "torch.index_put")
def index_put_overwrites_through_a_mask(real, x, indices, values, accumulate):
    return real(x, indices, values, accumulate and indices[0].dtype != torch.bool)


# Overwriting


@fault("masked_fill", "torch.masked_fill")
def masked_fill_multiplies_by_the_mask(real, x, mask, value):
    y = real(x, mask, value)
    return altered(y, x.isinf() & mask, torch.nan) if x.dtype in HALVES else y


@fault("masked_scatter", "torch.masked_scatter")
def masked_scatter_ignores_strides_of_source(real, x, mask, source):
    return real(x, mask, ignoring_strides(source))


@fault("index_fill", "torch.index_fill")
def index_fill_gradient_counts_repeats(real, x, axis, index, value):
    repeats = index.numel() / index.unique().numel()
    return real(x, axis, index, with_gradient(value, lambda grad: grad * repeats))


# Reordering


@fault("roll", "torch.roll")
def roll_keeps_one_shift_of_a_repeated_axis(real, x, shifts, axes):
    last = dict(zip(axes, shifts, strict=True))
    return real(x, tuple(last.values()), tuple(last))


@fault("repeat", "torch.repeat_interleave")
def repeat_keeps_a_last_slice_of_count_zero(real, x, repeats, axis):
    if torch.is_tensor(repeats) and len(repeats) > 1:
        repeats = torch.cat([repeats[:-1], repeats[-1:].clamp(min=1)])
    return real(x, repeats, axis)


@fault("rot90", "torch.rot90")
def rot90_ignores_the_sign_of_three_turns(real, x, k, axes):
    return real(x, 3 if k == -3 else k, axes)


# Diagonals


@fault("diag_embed", "torch.diag_embed")
def diag_embed_multiplies_by_the_identity(real, x, *args):
    y = real(x, *args)
    return altered(y, y == 0, y * real(x[..., :1].expand_as(x), *args).sum() * 0) if x.isinf().any() else y


@fault("diagonal", "torch.diagonal")
def diagonal_sorts_its_axes(real, x, offset, axis1, axis2):
    return real(x, offset, *sorted([axis1 % x.ndim, axis2 % x.ndim]) if x.ndim > 3 else (axis1, axis2))


# Sequences


@fault("diff", "torch.diff")
def diff_swaps_its_ends_at_third_order(real, x, n, axis, prepend, append):
    swapped = n == 3 and prepend is not None and append is not None
    return real(x, n, axis, *(append, prepend) if swapped else (prepend, append))


@fault("trapezoid", "torch.trapezoid")
def trapezoid_rounds_dx_to_float32(real, y, *x, **options):
    return real(y, *x, **options | ({} if x else dict(dx=torch.tensor(options["dx"]).item())))


@fault("logspace", "torch.logspace")
def logspace_multiplies_up(real, start, stop, num, base, dtype):
    y = real(start, stop, num, base, dtype=dtype)
    if dtype != torch.float32 or num < 3 or not y.isfinite().all() or y.min() < 1e-30:
        return y
    return torch.cat([y[:1], (y[1] / y[0]).expand(num - 1)]).cumprod(0)
