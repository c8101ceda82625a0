"""Ops that count elements."""

from typing import Any

import numpy as np

from opconform.cases.kit import FLOATS, INTEGERS, Accumulating, Args, Draw, Exact, op
from opconform.cases.kit.dtypes import DTYPE, FORMAT
from opconform.cases.kit.values import FLOAT_KINDS, INTEGER_KINDS
from opconform.cases.reductions import _REDUCING, _reduction
from opconform.reference import counting as reference
from opconform.reference.base import Array


@op(reference.count_nonzero, Exact(), **_REDUCING)
def count_nonzero(d: Draw, along: str, keepdims: bool) -> Args:
    args = _reduction(d, along, keepdims=keepdims)
    x = args["x"]
    return args | dict(x=np.where(d.mask(x.shape) & (x == x), np.zeros_like(x), x))


def _counts_up_to_edges(x: Array, eps: float, bins: int, min: float, max: float) -> tuple[Array, Array]:
    """The least and the most: an element within a rounding error of an edge may fall on either side."""
    values = np.sort(x[x == x].astype(np.longdouble))
    if not values.size:
        return np.zeros(bins), np.zeros(bins)
    low, high = (values[0], values[-1]) if min == max else (min, max)
    low, high = (low - 1, high + 1) if low == high else (low, high)
    values, width = values[(values >= low) & (values <= high)], np.longdouble(high - low) / bins
    edges = low + width * np.arange(1, bins)
    error = 4 * eps * np.maximum(abs(low), abs(high))
    least, most = np.searchsorted(values, edges - error), np.searchsorted(values, edges + error, "right")
    if np.frexp(width)[0] == 0.5 and min != max and (values * 2 % 1 == 0).all():  # nothing is rounded
        least = most = np.searchsorted(values, edges)
    return np.append(least, values.size), np.append(most, values.size)


def _either_side_of_an_edge(actual: tuple[Array, ...], eps: float, x: Array, **binning: Any) -> Any:
    least, most = _counts_up_to_edges(x, eps, **binning)
    so_far = actual[0].cumsum()
    rounding = eps * so_far * (actual[0].dtype.kind == "f" and actual[0].max() > 2 / eps)
    if ((so_far + rounding >= least) & (so_far - rounding <= most) & (actual[0] >= 0)).all():
        return True
    # The result is wrong, but a bin that edges alone explain is not where the fault lies.
    plausible = (actual[0] >= least - np.append(0, most[:-1])) & (
        actual[0] <= most - np.append(0, least[:-1])
    )
    return plausible & ~plausible.all()


def _fullest_bin(x: Array, **binning: Any) -> Any:
    """With every element that rounding may put into it."""
    x = x.astype(np.float64)
    eps = max(each.eps for name, each in FORMAT.items() if np.array_equal(x.astype(DTYPE[name]), x, True))
    least, most = _counts_up_to_edges(x, eps, **binning)
    return (most - np.append(0, least[:-1])).max()


def _has_no_range(x: Array, min: float, max: float, **_: Any) -> bool:
    return min == max and not np.isfinite(x).all()


@op(
    reference.histc,
    Exact(),
    dtypes=(*FLOATS, "int32", "int64"),
    options=dict(span=["that of x", "whole", "fractional"], bins=["one", "few", "whole widths", "many"]),
    accepts=_either_side_of_an_edge,
    undefined=_has_no_range,
    rejects={
        "there is no bin": lambda **_: dict(bins=0),
        "min exceeds max": lambda **_: dict(min=2.0, max=1.0),
    },
    triggers={
        "the range is that of x": lambda min, max, **_: min == max,
        "an end of the range is not whole": lambda min, max, **_: bool(min % 1 or max % 1),
        "the spread times the bins passes 60000": lambda x, bins, **_: (
            x.size and np.ptp(x * 1.0) * bins > 6e4
        ),
        "a bin holds more than 250": lambda **args: _fullest_bin(**args) > 250,
    },
)
def histc(d: Draw, span: str, bins: str) -> Args:
    low, high = float(-d.integer(0, 4)), float(d.integer(1, 4))
    count = {"one": 1, "few": d.integer(2, 9), "many": d.integer(33, 130)}.get(bins, int(high - low) * 2)
    if span == "fractional":
        low, high = low + 0.25, high + 0.625
    return dict(x=d.array(d.shape()), bins=count) | ({} if span == "that of x" else dict(min=low, max=high))


@op(
    reference.bincount,
    Accumulating(),
    dtypes=("float32", "float64", *INTEGERS),
    options=dict(bins=["few", "many"], minlength=["zero", "shorter", "longer"]),
    without=[kind for kind in INTEGER_KINDS if kind not in FLOAT_KINDS],
    valid=lambda x, weights, **_: weights is None or weights.dtype.kind == "f",
    domain="floating-point weights",
    rejects={
        "an element is negative": lambda x, **_: dict(x=np.append(x[1:], -1)),
        "a weight is missing": lambda weights, **_: dict(weights=weights[1:]),
        "minlength is negative": lambda **_: dict(minlength=-1),
    },
)
def bincount(d: Draw, bins: str, minlength: str) -> Args:
    """A floating-point dtype is that of the weights, and an integer one that of x."""
    shape = d.dims(1)
    most = 300 if d.floating else min(np.iinfo(d.dtype).max + 1, 300)
    count = d.integer(1, 6) if bins == "few" else d.choice((most, d.integer(20, most)))
    x = d.indices(shape, count)
    if x.size and d.rng.random() < 0.5:
        x[d.rng.integers(x.size)] = count - 1
    least = dict(zero=0, shorter=count // 2, longer=count + d.integer(1, 9))[minlength]
    return (
        dict(x=x, weights=d.array(shape), minlength=least)
        if d.floating
        else dict(x=d.cast(x), minlength=least)
    )
