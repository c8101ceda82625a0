import torch

from .. import INTEGERS, bind, overflows, unsupported

bind(
    expm1=torch.expm1,
    exp2=torch.exp2,
    log2=torch.log2,
    log10=torch.log10,
    logaddexp=torch.logaddexp,
    logaddexp2=torch.logaddexp2,
    rsqrt=torch.rsqrt,
    reciprocal=torch.reciprocal,
    logit=torch.logit,
    xlogy=torch.xlogy,
)
overflows(
    "exp2",
    "log2",
    "log10",
    "rsqrt",
    "reciprocal",
    "xlogy",
    source="Numerical accuracy, Extremal values: intermediate results may overflow",
)
unsupported("logaddexp", "logaddexp2", dtypes=INTEGERS, reason="the kernel takes only floating-point input")
