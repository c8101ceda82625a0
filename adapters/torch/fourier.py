from typing import Any

import torch

from .. import bind, overflows


def as_complex(pairs: Any) -> Any:
    """Unlike `view_as_complex`, it takes any strides."""
    return torch.complex(pairs[..., 0], pairs[..., 1])


def as_pairs(z: Any) -> Any:
    return torch.stack([z.real, z.imag], -1)


bind(
    fft=lambda x, n, axis, norm, real_input: as_pairs(
        torch.fft.fft(x if real_input else as_complex(x), n, axis, norm)
    ),
    ifft=lambda x, n, axis, norm, real_input: as_pairs(
        torch.fft.ifft(x if real_input else as_complex(x), n, axis, norm)
    ),
    fftn=lambda x, s, axes, norm, real_input: as_pairs(
        torch.fft.fftn(x if real_input else as_complex(x), s, axes, norm)
    ),
    ifftn=lambda x, s, axes, norm, real_input: as_pairs(
        torch.fft.ifftn(x if real_input else as_complex(x), s, axes, norm)
    ),
    rfft=lambda x, n, axis, norm: as_pairs(torch.fft.rfft(x, n, axis, norm)),
    rfftn=lambda x, s, axes, norm: as_pairs(torch.fft.rfftn(x, s, axes, norm)),
    ihfft=lambda x, n, axis, norm: as_pairs(torch.fft.ihfft(x, n, axis, norm)),
    irfft=lambda x, n, axis, norm: torch.fft.irfft(as_complex(x), n, axis, norm),
    irfftn=lambda x, s, axes, norm: torch.fft.irfftn(as_complex(x), s, axes, norm),
    hfft=lambda x, n, axis, norm: torch.fft.hfft(as_complex(x), n, axis, norm),
    fftshift=lambda x, axes: torch.fft.fftshift(x, axes),
    ifftshift=lambda x, axes: torch.fft.ifftshift(x, axes),
    fftfreq=lambda n, d, dtype: torch.fft.fftfreq(n, d, dtype=getattr(torch, dtype)),
    rfftfreq=lambda n, d, dtype: torch.fft.rfftfreq(n, d, dtype=getattr(torch, dtype)),
)
overflows(
    *("fft", "ifft", "fftn", "ifftn", "rfft", "rfftn", "ihfft", "irfft", "irfftn", "hfft"),
    source="Numerical accuracy, Extremal values: intermediate results may overflow",
)
