"""Discrete Fourier transforms, and the layout of their frequencies.

A complex array travels as a real one with a last axis of 2, holding the real and the imaginary part.
Axes are counted without that one. A transform that is given a complex NumPy array answers in kind.
"""

from collections.abc import Sequence

import numpy as np

from opconform.reference import _fourier_transforms as transforms
from opconform.reference._fourier_transforms import OPPOSITE, Lengths, as_complex, as_pairs
from opconform.reference.base import Array, gradient_of


def _along(n: int | None, axis: int) -> tuple[Lengths, Lengths]:
    return None if n is None else (n,), (axis,)


def _opposite(norm: str) -> str:
    if norm not in OPPOSITE:
        raise ValueError(f"norm must be one of {list(OPPOSITE)}")
    return OPPOSITE[norm]


def _whole(x: Array, s: Lengths, axes: Lengths, norm: str, real_input: bool, *, inverse: bool) -> Array:
    result = transforms.whole(x if real_input else as_complex(x), s, axes, norm, inverse=inverse)
    return result if x.dtype.kind == "c" else as_pairs(result)


def _whole_gradient(
    grad: Array, x: Array, s: Lengths, axes: Lengths, norm: str, real_input: bool, *, inverse: bool
) -> Array:
    z = x if real_input else as_complex(x)
    adjoint = transforms.whole_adjoint(as_complex(grad), z, s, axes, norm, inverse=inverse)
    return adjoint.real if real_input else as_pairs(adjoint)


def fft(
    x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward", real_input: bool = False
) -> Array:
    """y[k] = sum of x[j] * exp(-2 pi i j k / n) along an axis, with x cropped or padded with zeros to n.

    `norm` names the direction that is divided by n; "ortho" divides both by sqrt(n).
    Complex arrays have a last axis of 2 that `axis` does not count. With `real_input`, x has none.
    """
    return _whole(x, *_along(n, axis), norm, real_input, inverse=False)


@gradient_of(fft)
def _(
    grad: Array,
    x: Array,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: str = "backward",
    real_input: bool = False,
) -> Array:
    return _whole_gradient(grad, x, *_along(n, axis), norm, real_input, inverse=False)


def ifft(
    x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward", real_input: bool = False
) -> Array:
    """The inverse of `fft`, with the same arguments. Complex arrays have a last axis of 2."""
    return _whole(x, *_along(n, axis), norm, real_input, inverse=True)


@gradient_of(ifft)
def _(
    grad: Array,
    x: Array,
    *,
    n: int | None = None,
    axis: int = -1,
    norm: str = "backward",
    real_input: bool = False,
) -> Array:
    return _whole_gradient(grad, x, *_along(n, axis), norm, real_input, inverse=True)


def fftn(
    x: Array, *, s: Lengths = None, axes: Lengths = None, norm: str = "backward", real_input: bool = False
) -> Array:
    """`fft` along each of `axes`, with the lengths `s`. Complex arrays have a last axis of 2.

    The axes default to the last len(s), or to all.
    """
    return _whole(x, s, axes, norm, real_input, inverse=False)


@gradient_of(fftn)
def _(
    grad: Array,
    x: Array,
    *,
    s: Lengths = None,
    axes: Lengths = None,
    norm: str = "backward",
    real_input: bool = False,
) -> Array:
    return _whole_gradient(grad, x, s, axes, norm, real_input, inverse=False)


def ifftn(
    x: Array, *, s: Lengths = None, axes: Lengths = None, norm: str = "backward", real_input: bool = False
) -> Array:
    """The inverse of `fftn`, with the same arguments. Complex arrays have a last axis of 2."""
    return _whole(x, s, axes, norm, real_input, inverse=True)


@gradient_of(ifftn)
def _(
    grad: Array,
    x: Array,
    *,
    s: Lengths = None,
    axes: Lengths = None,
    norm: str = "backward",
    real_input: bool = False,
) -> Array:
    return _whole_gradient(grad, x, s, axes, norm, real_input, inverse=True)


def rfft(x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The first n // 2 + 1 terms of the `fft` of a real signal, as a real array with a last axis of 2."""
    return as_pairs(transforms.to_half(x, *_along(n, axis), norm))


@gradient_of(rfft)
def _(grad: Array, x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return transforms.to_half_adjoint(as_complex(grad), x, *_along(n, axis), norm)


def rfftn(x: Array, *, s: Lengths = None, axes: Lengths = None, norm: str = "backward") -> Array:
    """The `fftn` of a real signal, halved along the last of `axes`, as a real array with a last axis of 2."""
    return as_pairs(transforms.to_half(x, s, axes, norm))


@gradient_of(rfftn)
def _(grad: Array, x: Array, *, s: Lengths = None, axes: Lengths = None, norm: str = "backward") -> Array:
    return transforms.to_half_adjoint(as_complex(grad), x, s, axes, norm)


def irfft(x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The real signal of length n whose `rfft` is x, a complex array with a last axis of 2.

    n defaults to 2 * (length - 1). The imaginary parts of the zero and Nyquist terms are ignored.
    """
    return transforms.from_half(as_complex(x), *_along(n, axis), norm)


@gradient_of(irfft)
def _(grad: Array, x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return as_pairs(transforms.from_half_adjoint(grad, as_complex(x), *_along(n, axis), norm))


def irfftn(x: Array, *, s: Lengths = None, axes: Lengths = None, norm: str = "backward") -> Array:
    """`ifft` along all but the last of `axes`, then `irfft` along that. x has a last axis of 2."""
    return transforms.from_half(as_complex(x), s, axes, norm)


@gradient_of(irfftn)
def _(grad: Array, x: Array, *, s: Lengths = None, axes: Lengths = None, norm: str = "backward") -> Array:
    return as_pairs(transforms.from_half_adjoint(grad, as_complex(x), s, axes, norm))


def hfft(x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The real `fft` of a Hermitian signal of length n, given by its first half with a last axis of 2."""
    return transforms.from_half(as_complex(x).conj(), *_along(n, axis), _opposite(norm))


@gradient_of(hfft)
def _(grad: Array, x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return as_pairs(
        transforms.from_half_adjoint(grad, as_complex(x), *_along(n, axis), _opposite(norm)).conj()
    )


def ihfft(x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    """The first n // 2 + 1 terms of the `ifft` of a real spectrum, as a real array with a last axis of 2."""
    return as_pairs(transforms.to_half(x, *_along(n, axis), _opposite(norm)).conj())


@gradient_of(ihfft)
def _(grad: Array, x: Array, *, n: int | None = None, axis: int = -1, norm: str = "backward") -> Array:
    return transforms.to_half_adjoint(as_complex(grad).conj(), x, *_along(n, axis), _opposite(norm))


def fftshift(x: Array, *, axes: int | Sequence[int] | None = None) -> Array:
    """Rolls each of `axes` (by default all) forward by length // 2, which centres the zero frequency."""
    return np.fft.fftshift(x, axes)


@gradient_of(fftshift)
def _(grad: Array, x: Array, *, axes: int | Sequence[int] | None = None) -> Array:
    return ifftshift(grad, axes=axes)


def ifftshift(x: Array, *, axes: int | Sequence[int] | None = None) -> Array:
    """Undoes `fftshift`: rolls each of `axes` back by length // 2."""
    return np.fft.ifftshift(x, axes)


@gradient_of(ifftshift)
def _(grad: Array, x: Array, *, axes: int | Sequence[int] | None = None) -> Array:
    return fftshift(grad, axes=axes)


def _frequencies(cycles: Array, n: int, d: float) -> Array:
    if n < 1:
        raise ValueError("n must be positive")
    return cycles / (n * np.longdouble(d))


def fftfreq(n: int, *, d: float = 1.0, dtype: str = "float32") -> Array:
    """The frequency of each term of an `fft` of n samples that lie d apart: 0, 1, ..., -2, -1 over n * d."""
    return _frequencies(np.fft.ifftshift(np.arange(n) - n // 2), n, d)


def rfftfreq(n: int, *, d: float = 1.0, dtype: str = "float32") -> Array:
    """The frequency of each term of an `rfft` of n samples that lie d apart: 0, 1, ..., n // 2 over n * d."""
    return _frequencies(np.arange(n // 2 + 1), n, d)
