import torch

from .. import INTEGERS, bind, overflows, unsupported

bind(
    sin=torch.sin,
    cos=torch.cos,
    tan=torch.tan,
    asin=torch.asin,
    acos=torch.acos,
    atan=torch.atan,
    atan2=torch.atan2,
    hypot=torch.hypot,
    deg2rad=torch.deg2rad,
    rad2deg=torch.rad2deg,
    sinc=torch.sinc,
    sinh=torch.sinh,
    cosh=torch.cosh,
    asinh=torch.asinh,
    acosh=torch.acosh,
    atanh=torch.atanh,
)
overflows("sinh", "cosh", source="The note in each docstring: Sleef rounds very large results to infinity")
overflows(
    "atan2", "hypot", "sinc", source="Numerical accuracy, Extremal values: intermediate results may overflow"
)
unsupported("hypot", dtypes=INTEGERS, reason="the kernel takes only floating-point input")
