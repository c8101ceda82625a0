import torch

from .. import bind, overflows, unsupported

bind(
    positive=torch.positive,
    heaviside=torch.heaviside,
    fmax=torch.fmax,
    fmin=torch.fmin,
    gcd=torch.gcd,
    lcm=torch.lcm,
    lerp=torch.lerp,
    addcmul=torch.addcmul,
)
overflows("lerp", "addcmul", source="Numerical accuracy, Extremal values: intermediate results may overflow")
unsupported("heaviside", aspect="gradient", reason="PyTorch defines no derivative")
