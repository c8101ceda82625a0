"""Power pooling."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from opconform.cases._convolution_windows import BAD_STRIDE
from opconform.cases._pooling_maxima import is_subgradient
from opconform.cases._pooling_windows import TRIGGERS, leaves_image, pooling_case, window_area
from opconform.cases.kit import Accumulating, Args, Draw, Op, op
from opconform.cases.kit.dtypes import FORMAT
from opconform.reference import lp_pooling as reference
from opconform.reference._convolution_windows import windows
from opconform.reference._pooling_layout import pooling_taps
from opconform.reference._pooling_windows import to_every_tap
from opconform.reference.base import GRADIENTS, Array


def _case(d: Draw, rank: int, power: str, **layout: Any) -> Args:
    norm_type = d.choice(
        {"one": [1.0], "even": [2.0, 2.0, 4.0], "other": [3.0, 1.5], "infinite": [math.inf]}[power]
    )
    args = pooling_case(d, rank, padded=False, domain=np.abs if power == "other" else None, **layout)
    del args["padding"]
    return args | dict(norm_type=norm_type)


def _patches(x: Array, **layout: Any) -> Array:
    return windows(x, pooling_taps(x, padding=0, **layout))


def _has_negative_power(x: Array, norm_type: float, **layout: Any) -> Any:
    """A root of a negative sum may be NaN, and so may a sum that cancels to within rounding of zero."""
    return norm_type not in (1, math.inf) and norm_type % 2 != 0 and (_patches(x, **layout) < 0).any(2)


def _in_window_without_sum(x: Array, norm_type: float, **layout: Any) -> Array:
    """A norm has no gradient at the origin, and PyTorch documents none wherever the powers sum to zero."""
    patches = _patches(x, **layout)
    rounding = 2**-21 * window_area(x, **layout) ** 0.5 * np.abs(patches).sum(2)
    zeros: Any = np.abs(patches.sum(2)) <= rounding if norm_type == 1 else ~patches.any(2)
    return to_every_tap(1.0 * zeros, x, pooling_taps(x, padding=0, **layout)) > 0


def _magnitude(x: Array, norm_type: float, **layout: Any) -> Array:
    """An exponent 1 / p that is rounded moves the root by its logarithm, in ulps."""
    norms = reference._norms(np.abs(_patches(x, **layout)), norm_type)
    return (
        norms if norm_type in (1, 2, 4, math.inf) else norms * (1 + np.abs(np.log(norms + (norms == 0))) / 8)
    )


def _gradient_magnitude(grad: Array, x: Array, norm_type: float, **layout: Any) -> Any:
    """With an infinite power, the convention decides which pixel of a window gets the cotangent."""
    if norm_type == math.inf:
        return to_every_tap(np.abs(grad), x, pooling_taps(x, padding=0, **layout))
    return GRADIENTS[reference.lp_pool2d].formula(np.abs(grad), np.abs(x), norm_type=norm_type, **layout)


def _roundings(**args: Any) -> int:
    """Those of the sum, and room for a power and a root of a few ulps each."""
    return window_area(**args) + 16


def _slope_roundings(norm_type: float, **args: Any) -> float:
    """A slope is a power of the norm, which multiplies the norm's error."""
    return _roundings(**args) * (1 if norm_type == math.inf else norm_type**2)


def _is_subgradient(
    actual: tuple[Array, ...], grad: Array, eps: float, x: Array, norm_type: float, **layout: Any
) -> Any:
    if norm_type != np.inf:
        return False
    taps = pooling_taps(x, padding=0, **layout)
    of_magnitudes = is_subgradient(np.where(x < 0, -actual[0], actual[0]), grad, eps, np.abs(x), taps)
    # Under the other convention the whole gradient must fit.
    return of_magnitudes | is_subgradient(actual[0], grad, eps, x, taps).all()


def _leaves_range(x: Array, norm_type: float, largest: float, **layout: Any) -> dict[str, Array]:
    """Pixels whose power, averaged or summed over a window, is near or beyond an end of that range."""
    limit = (largest / 16 / window_area(x, **layout)) ** (1 / norm_type)
    sizes = np.abs(x)
    return dict(
        x=(norm_type < math.inf) & (sizes > 0) & (sizes < math.inf) & ((sizes > limit) | (sizes < 1 / limit))
    )


def _declared(pool: Callable[..., Array], rank: int) -> Op:
    ranges = {name: FORMAT[name].max for name in ("float16", "float32", "float64")}
    return op(
        pool,
        Accumulating(terms=_roundings, magnitude=_magnitude),
        power="norm_type",
        gradient_accuracy=Accumulating(terms=_slope_roundings, magnitude=_gradient_magnitude),
        options=dict(
            power=["even", "one", "other", "infinite"],
            kernel=["2x2", "rectangular", "global"],
            stride=["default", "1", "any"],
            ceil_mode=[False, True],
        ),
        undefined=_has_negative_power,
        undefined_gradient=_in_window_without_sum,
        accepts_gradient=_is_subgradient,
        triggers=TRIGGERS
        | {
            "the window leaves the image": leaves_image,
        }
        | {
            f"a power leaves the range of {name}": partial(_leaves_range, largest=top)
            for name, top in ranges.items()
        },
        rejects=BAD_STRIDE
        | {
            "the kernel is larger than the image": lambda x, **_: dict(
                kernel_size=max(x.shape[2:]) + 2, stride=1
            )
        },
    )(partial(_case, rank=rank))


lp_pool1d = _declared(reference.lp_pool1d, 1)
lp_pool2d = _declared(reference.lp_pool2d, 2)
lp_pool3d = _declared(reference.lp_pool3d, 3)
