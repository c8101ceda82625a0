"""Convolution and pooling over any number of axes, which lax takes with one setting for each axis."""

from typing import Any

import jax.numpy as jnp
from jax import lax

from .. import HALVES, permits, unsupported


def per_axis(value: Any, x: Any) -> tuple[int, ...]:
    return (value,) * (x.ndim - 2) if isinstance(value, int) else tuple(value)


def both_sides(padding: Any, x: Any) -> Any:
    return padding.upper() if isinstance(padding, str) else [(p, p) for p in per_axis(padding, x)]


def biased(y: Any, bias: Any) -> Any:
    return y if bias is None else y + bias.reshape(y.shape[1], *[1] * (y.ndim - 2))


def conv(x: Any, weight: Any, bias: Any, stride: Any, padding: Any, dilation: Any, groups: int) -> Any:
    y = lax.conv_general_dilated(
        x,
        weight,
        per_axis(stride, x),
        both_sides(padding, x),
        rhs_dilation=per_axis(dilation, x),
        feature_group_count=groups,
    )
    return biased(y, bias)


def conv_transpose(
    x: Any, weight: Any, bias: Any, stride: Any, padding: Any, output_padding: Any, dilation: Any, groups: int
) -> Any:
    axes = "DHW"[5 - x.ndim :]
    y = lax.conv_transpose(
        x,
        weight,
        per_axis(stride, x),
        [(p, p - extra) for p, extra in zip(per_axis(padding, x), per_axis(output_padding, x), strict=True)],
        per_axis(dilation, x),
        (f"NC{axes}", f"OI{axes}", f"NC{axes}"),
        transpose_kernel=True,
        use_consistent_padding=True,
    )
    return biased(y, bias)


def pool(x: Any, start: Any, combine: Any, kernel_size: Any, stride: Any, padding: Any, dilation: Any) -> Any:
    return lax.reduce_window(
        x,
        start,
        combine,
        (1, 1, *per_axis(kernel_size, x)),
        (1, 1, *per_axis(kernel_size if stride is None else stride, x)),
        [(0, 0), (0, 0), *both_sides(padding, x)],
        window_dilation=(1, 1, *per_axis(dilation, x)),
    )


def max_pool(x: Any, kernel_size: Any, stride: Any, padding: Any, dilation: Any, ceil_mode: bool) -> Any:
    lowest = -jnp.inf if jnp.issubdtype(x.dtype, jnp.floating) else x.dtype.type(jnp.iinfo(x.dtype).min)
    return pool(x, lowest, lax.max, kernel_size, stride, padding, dilation)


def adds_bias_apart(*ops: str) -> None:
    unsupported(
        *ops,
        dtypes=HALVES,
        when=lambda bias, **_: bias is not None,
        reason="JAX takes no bias, and adding it afterwards would round twice",
    )


def transposes_one_group(*ops: str) -> None:
    unsupported(*ops, when=lambda groups, **_: groups != 1, reason="lax.conv_transpose has no groups")


def max_pool_gaps(*ops: str) -> None:
    unsupported(*ops, when=lambda ceil_mode, **_: ceil_mode, reason="lax.reduce_window has no ceil mode")
    unsupported(
        *ops,
        aspect="gradient",
        when=lambda x, dilation, **_: set(per_axis(dilation, x)) != {1},
        reason="JAX says that the gradient of a dilated maximum window is not implemented",
    )


def allows_no_window(*ops: str) -> None:
    permits(
        *ops,
        inputs=["the kernel is larger than the image", "the kernel is larger than the padded image"],
        source="XLA's operation semantics: the result has an element for each place where the window fits",
    )
