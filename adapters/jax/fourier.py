from typing import Any

import jax
import jax.numpy as jnp
from jax import lax

from .. import bind
from ._rules import overflows_like_numpy


# These only move numbers. Under jit each compiles once for a shape, and not once for each of its steps.
@jax.jit  # type: ignore[untyped-decorator]
def as_complex(pairs: Any) -> Any:
    return lax.complex(pairs[..., 0], pairs[..., 1])


@jax.jit  # type: ignore[untyped-decorator]
def as_pairs(z: Any) -> Any:
    return jnp.stack([z.real, z.imag], -1)


bind(
    fft=lambda x, n, axis, norm, real_input: as_pairs(
        jnp.fft.fft(x if real_input else as_complex(x), n, axis, norm)
    ),
    ifft=lambda x, n, axis, norm, real_input: as_pairs(
        jnp.fft.ifft(x if real_input else as_complex(x), n, axis, norm)
    ),
    rfft=lambda x, n, axis, norm: as_pairs(jnp.fft.rfft(x, n, axis, norm)),
    ihfft=lambda x, n, axis, norm: as_pairs(jnp.fft.ihfft(x, n, axis, norm)),
    irfft=lambda x, n, axis, norm: jnp.fft.irfft(as_complex(x), n, axis, norm),
    hfft=lambda x, n, axis, norm: jnp.fft.hfft(as_complex(x), n, axis, norm),
    fftshift=jnp.fft.fftshift,
    ifftshift=jnp.fft.ifftshift,
    fftfreq=jnp.fft.fftfreq,
    rfftfreq=jnp.fft.rfftfreq,
)
overflows_like_numpy("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
