from typing import Any

import paddle

from .. import bind
from ._kernels import needs_kernels


def as_complex(pairs: Any) -> Any:
    return paddle.as_complex(pairs.contiguous())


bind(
    fft=lambda x, n, axis, norm, real_input: paddle.as_real(
        paddle.fft.fft(x if real_input else as_complex(x), n, axis, norm)
    ),
    ifft=lambda x, n, axis, norm, real_input: paddle.as_real(
        paddle.fft.ifft(x if real_input else as_complex(x), n, axis, norm)
    ),
    fftn=lambda x, s, axes, norm, real_input: paddle.as_real(
        paddle.fft.fftn(x if real_input else as_complex(x), s, axes, norm)
    ),
    ifftn=lambda x, s, axes, norm, real_input: paddle.as_real(
        paddle.fft.ifftn(x if real_input else as_complex(x), s, axes, norm)
    ),
    rfft=lambda x, n, axis, norm: paddle.as_real(paddle.fft.rfft(x, n, axis, norm)),
    rfftn=lambda x, s, axes, norm: paddle.as_real(paddle.fft.rfftn(x, s, axes, norm)),
    ihfft=lambda x, n, axis, norm: paddle.as_real(paddle.fft.ihfft(x, n, axis, norm)),
    irfft=lambda x, n, axis, norm: paddle.fft.irfft(as_complex(x), n, axis, norm),
    irfftn=lambda x, s, axes, norm: paddle.fft.irfftn(as_complex(x), s, axes, norm),
    hfft=lambda x, n, axis, norm: paddle.fft.hfft(as_complex(x), n, axis, norm),
    fftshift=lambda x, axes: paddle.fft.fftshift(x, axes),
    ifftshift=lambda x, axes: paddle.fft.ifftshift(x, axes),
    fftfreq=lambda n, d, dtype: paddle.fft.fftfreq(n, d, dtype),
    rfftfreq=lambda n, d, dtype: paddle.fft.rfftfreq(n, d, dtype),
)
needs_kernels(fftshift="roll", ifftshift="roll", fftfreq="arange roll scale", rfftfreq="arange scale")
