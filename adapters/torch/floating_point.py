import torch

from .. import INTEGERS, bind, unsupported

bind(
    sign=torch.sign,
    trunc=torch.trunc,
    frac=torch.frac,
    copysign=torch.copysign,
    ldexp=torch.ldexp,
    frexp=torch.frexp,
    isinf=torch.isinf,
    isfinite=torch.isfinite,
    signbit=torch.signbit,
    isclose=torch.isclose,
    nextafter=lambda x1, x2, dtype: torch.nextafter(x1, x2),
    nan_to_num=lambda x, nan, posinf, neginf, dtype: torch.nan_to_num(x, nan, posinf, neginf),
)
unsupported("frac", dtypes=INTEGERS, reason="the kernel takes only floating-point input")
