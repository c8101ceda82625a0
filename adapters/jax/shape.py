from typing import Any

import jax.numpy as jnp
from jax import lax

from .. import bind, permits
from ._windows import allows_no_window, both_sides, per_axis


def split(x: Any, sizes: Any, axis: int) -> Any:
    if isinstance(sizes, int):
        return jnp.split(x, list(range(sizes, x.shape[axis], sizes)), axis)
    return lax.split(x, sizes, axis)


def pad(x: Any, pad: Any, mode: str, value: Any) -> Any:
    widths = [(0, 0)] * (x.ndim - len(pad) // 2) + list(zip(pad[-2::-2], pad[::-2], strict=True))
    if mode != "constant":
        return jnp.pad(x, widths, {"replicate": "edge", "circular": "wrap"}.get(mode, mode))
    if min(pad) < 0:
        return lax.pad(x, jnp.asarray(value, x.dtype), [(*width, 0) for width in widths])
    return jnp.pad(x, widths, constant_values=value)


def unfold(x: Any, kernel_size: Any, dilation: Any, padding: Any, stride: Any) -> Any:
    patches = lax.conv_general_dilated_patches(
        x, per_axis(kernel_size, x), per_axis(stride, x), both_sides(padding, x), None, per_axis(dilation, x)
    )
    return lax.collapse(patches, 2)


bind(
    reshape=jnp.reshape,
    flatten=lambda x, start_axis, end_axis: lax.collapse(x, start_axis, end_axis + 1 or None),
    permute_dims=jnp.transpose,
    expand_dims=jnp.expand_dims,
    squeeze=jnp.squeeze,
    broadcast_to=jnp.broadcast_to,
    tile=jnp.tile,
    concat=jnp.concat,
    stack=jnp.stack,
    split=split,
    flip=jnp.flip,
    pad=pad,
    triu=jnp.triu,
    tril=jnp.tril,
    unfold=unfold,
)
permits(
    "flatten",
    inputs=["the axis is too high", "the axis is too low", "the axes are out of order"],
    source="lax.collapse takes a half-open range of dimensions, which it reads as a Python slice",
)
allows_no_window("unfold")
