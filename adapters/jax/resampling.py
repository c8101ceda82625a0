import math
from typing import Any

import jax

from .. import bind, unsupported


def interpolate(x: Any, size: Any, scale_factor: Any, mode: str, **_: Any) -> Any:
    if size is None:
        size = [math.floor(n * scale) for n, scale in zip(x.shape[2:], factors(scale_factor), strict=True)]
    method = "bicubic-pytorch" if mode == "bicubic" else mode
    return jax.image.resize(x, (*x.shape[:2], *size), method, antialias=False)


def factors(scale_factor: Any) -> Any:
    return scale_factor if isinstance(scale_factor, tuple) else (scale_factor, scale_factor)


def samples_by_factor(x: Any, scale_factor: Any, recompute_scale_factor: bool, **_: Any) -> bool:
    if scale_factor is None or recompute_scale_factor:
        return False
    return any(n * scale % 1 for n, scale in zip(x.shape[2:], factors(scale_factor), strict=False))


bind(interpolate=interpolate)
unsupported(
    "interpolate",
    when=lambda align_corners, **_: align_corners,
    reason="jax.image.resize has no align_corners",
)
unsupported(
    "interpolate",
    when=lambda mode, **_: mode == "nearest",
    reason="jax.image.resize takes the pixel nearest to each centre, which is another function",
)
unsupported(
    "interpolate", when=samples_by_factor, reason="jax.image.resize scales by the ratio of the lengths"
)
