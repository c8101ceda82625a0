"""Discrete Fourier transforms, and the layout of their frequencies."""

from collections.abc import Callable
from typing import Any

import numpy as np

from opconform.cases import _fourier_accuracy as accuracy
from opconform.cases.kit import ALL, FLOATS, Args, Draw, Exact, Op, Ulps, op
from opconform.cases.kit.values import FLOAT_KINDS
from opconform.reference import fourier as reference
from opconform.reference.base import Array

_NORMS = ("backward", "ortho", "forward")
_LENGTHS = ("default", "shorter", "longer")
_LONGEST = 100_000
_ACCEPTS = dict(
    complex=accuracy.complex_input_spreads, real=accuracy.real_input_spreads, half=accuracy.half_input_spreads
)


def _length(d: Draw, natural: int, length: str) -> int:
    """Odd and even ones alike, since only an even length has a Nyquist term."""
    if length == "mixed":
        length = d.choice(_LENGTHS)
    step = dict(default=0, shorter=-1, longer=1)[length] * d.choice((1, 2, 3, natural // 2, natural))
    return max(natural + step, 1)


def _signal(
    d: Draw, source: str, real_input: bool, shape: list[int], axes: tuple[int, ...]
) -> tuple[Array, list[int]]:
    """The input, and the lengths that the transform has by default. Only the batch can be empty."""
    for axis in axes:
        shape[axis] = max(shape[axis], 1)
    natural = [shape[axis] for axis in axes]
    if source == "half":
        shape[axes[-1]] = max(shape[axes[-1]], 2)
        natural[-1] = 2 * (shape[axes[-1]] - 1)
    return d.array((*shape, 2) if source != "real" and not real_input else tuple(shape)), natural


def _transform(function: Callable[..., Array], source: str, *, inverse: bool = False) -> Op:
    """`source` says whether the input is a complex signal, a real one, or half of a Hermitian one."""
    several = function.__name__.endswith("n")

    def along_one(d: Draw, length: str, norm: str, **flags: bool) -> Args:
        shape = d.shape(1, 5, most=_LONGEST)
        axis = d.axis(shape) if 0 not in shape else d.integer(-len(shape), len(shape) - 1)
        x, natural = _signal(d, source, any(flags.values()), list(shape), (axis,))
        n = None if length == "default" else _length(d, natural[0], length)
        return dict(x=x, n=n, axis=axis, norm=norm, **flags)

    def along_several(d: Draw, length: str, norm: str, listed: bool, **flags: bool) -> Args:
        shape = d.shape(1, 5, most=_LONGEST)
        trailing = len(shape) if length == "default" else d.integer(1, len(shape))
        axes = d.axes(tuple(n or 1 for n in shape)) if listed else tuple(range(-trailing, 0))
        x, natural = _signal(d, source, any(flags.values()), list(shape), axes)
        s = None if length == "default" else tuple(_length(d, n, length) for n in natural)
        return dict(x=x, s=s, axes=axes if listed else None, norm=norm, **flags)

    def lengths(x: Array, **options: Any) -> tuple[int, ...]:
        return accuracy.signal(x, source != "real", source == "half", options)[0]

    options: dict[str, Any] = dict(length=_LENGTHS, norm=_NORMS)
    rejects: dict[str, Any] = {"the norm is unknown": lambda **_: dict(norm="both")}
    if several:
        options |= dict(length=("default", "shorter", "mixed"), listed=[True, False])
        rejects["the axis is too high"] = lambda x, **_: dict(s=None, axes=(x.ndim,))
        rejects["s and axes differ in length"] = lambda **_: dict(s=(2, 2), axes=(0,))
        rejects["a length is 0"] = lambda **_: dict(s=(0,), axes=(0,))
    else:
        rejects["the axis is too high"] = lambda x, **_: dict(axis=x.ndim)
        rejects["n is 0"] = lambda **_: dict(n=0)
    if source == "complex":
        options["real_input"] = [False, True]
    return op(
        function,
        accuracy.Transformed(takes_pairs=source != "real", gives_pairs=source != "half", inverse=inverse),
        dtypes=("float32", "float64"),
        options=options,
        accepts=_ACCEPTS[source],
        rejects=rejects,
        triggers={
            "the last length is odd": lambda **args: lengths(**args)[-1] % 2 == 1,
            "a length is 1": lambda **args: 1 in lengths(**args),
            "several axes are transformed": lambda **args: len(lengths(**args)) > 1,
        },
    )(along_several if several else along_one)


fft = _transform(reference.fft, "complex")
ifft = _transform(reference.ifft, "complex", inverse=True)
fftn = _transform(reference.fftn, "complex")
ifftn = _transform(reference.ifftn, "complex", inverse=True)
rfft = _transform(reference.rfft, "real")
rfftn = _transform(reference.rfftn, "real")
ihfft = _transform(reference.ihfft, "real", inverse=True)
irfft = _transform(reference.irfft, "half", inverse=True)
irfftn = _transform(reference.irfftn, "half", inverse=True)
hfft = _transform(reference.hfft, "half")


def _shifted(d: Draw, axes: str) -> Args:
    shape = d.shape(1)
    return dict(
        x=d.array(shape), axes=d.axis(shape) if axes == "one" else d.axes(shape) if axes == "some" else None
    )


_SHIFT: dict[str, Any] = dict(
    dtypes=ALL,
    options=dict(axes=["all", "one", "some"]),
    rejects={"the axis is too high": lambda x, axes: dict(axes=x.ndim)},
    triggers={"one axis is shifted": lambda x, axes: (x.ndim if axes is None else np.size(axes)) == 1},
)
fftshift = op(reference.fftshift, Exact(), **_SHIFT)(_shifted)
ifftshift = op(reference.ifftshift, Exact(), **_SHIFT)(_shifted)


def _sampled(d: Draw, spacing: str) -> Args:
    (n,) = d.dims(1, least=1)
    step = dict(unit=1.0, decimal=0.1, negative=-0.25).get(spacing) or float(10 ** d.rng.uniform(-4, 2))
    return dict(n=n + d.integer(0, 1) * d.integer(0, 60), d=step, dtype=d.dtype)


_FREQUENCIES: dict[str, Any] = dict(
    dtypes=FLOATS,
    options=dict(spacing=["unit", "any", "decimal", "negative", "any"]),
    without=tuple(FLOAT_KINDS),
    rejects={"n is negative": lambda n, **_: dict(n=-n - 2)},
    triggers={"n is above 65504": lambda n, **_: n > 65504},
)
fftfreq = op(reference.fftfreq, Ulps(2), **_FREQUENCIES)(_sampled)
rfftfreq = op(reference.rfftfreq, Ulps(2), **_FREQUENCIES)(_sampled)
