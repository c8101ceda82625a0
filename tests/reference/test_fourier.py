"""The transforms against the matrix of the discrete Fourier transform."""

import numpy as np
import pytest

from opconform import reference

NORMS = dict(backward=0, ortho=0.5, forward=1)
every_norm = pytest.mark.parametrize("norm", NORMS)
every_length = pytest.mark.parametrize("n", [3, 4, 5, 8])


def normal(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def joined(pairs):
    return pairs[..., 0] + 1j * pairs[..., 1]


def dft(z, n, axis, norm, sign=-1):
    j, k = np.ogrid[: z.shape[axis], :n]
    power = NORMS[norm] if sign < 0 else 1 - NORMS[norm]
    matrix = (j < n) * np.exp(sign * 2j * np.pi * j * k / n) / n**power
    return np.moveaxis(np.moveaxis(z, axis, -1) @ matrix, -1, axis)


def mirrored(half, n):
    kept = np.zeros((n // 2 + 1, *half.shape[1:]), complex)
    kept[: len(half)] = half[: len(kept)]
    return np.concatenate([kept, kept[1 : (n + 1) // 2][::-1].conj()])


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, atol=1e-12, strict=True)


@every_norm
@every_length
@pytest.mark.parametrize(
    ("sign", "whole", "to_half", "from_half"), [(-1, "fft", "rfft", "hfft"), (1, "ifft", "ihfft", "irfft")]
)
def test_one_axis(sign, whole, to_half, from_half, n, norm):
    def call(name, x, **more):
        return getattr(reference, name)(x, n=n, axis=0, norm=norm, **more)

    pairs, real = normal(4, 3, 2), normal(4, 3)
    assert_close(joined(call(whole, pairs)), dft(joined(pairs), n, 0, norm, sign))
    assert_close(joined(call(whole, real, real_input=True)), dft(real, n, 0, norm, sign))
    assert_close(joined(call(to_half, real)), dft(real, n, 0, norm, sign)[: n // 2 + 1])
    assert_close(call(from_half, pairs), dft(mirrored(joined(pairs), n), n, 0, norm, sign).real)


@every_norm
@every_length
def test_several_axes(n, norm):
    pairs, real, options = normal(4, 2, 3, 2), normal(4, 2, 3), dict(s=(5, n), axes=(-1, 0), norm=norm)
    forward, backward = (dft(joined(pairs), 5, -1, norm, sign) for sign in (-1, 1))
    assert_close(joined(reference.fftn(pairs, **options)), dft(forward, n, 0, norm))
    assert_close(joined(reference.ifftn(pairs, **options)), dft(backward, n, 0, norm, 1))
    assert_close(
        joined(reference.rfftn(real, **options)), dft(dft(real, 5, -1, norm), n, 0, norm)[: n // 2 + 1]
    )
    assert_close(reference.irfftn(pairs, **options), dft(mirrored(backward, n), n, 0, norm, 1).real)


def test_frequencies():
    assert reference.fftfreq(4, d=0.5).tolist() == [0, 0.5, -1, -0.5]
    assert reference.rfftfreq(4, d=0.5).tolist() == [0, 0.5, 1]
    assert reference.fftshift(np.array([0, 1, 2, -2, -1])).tolist() == [-2, -1, 0, 1, 2]
    assert reference.ifftshift(np.array([-2, -1, 0, 1, 2])).tolist() == [0, 1, 2, -2, -1]
